#include "toolchain/project/constants.h"

#include <string>
#include <utility>

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "toolchain/project/codes.h"
#include "toolchain/project/limits.h"

namespace refract::project {
namespace {

/// About the memory that a copy of `value` takes.
size_t SizeOf(const Value& value) {
  size_t bytes = value.text.size();
  for (const Value& item : value.items) bytes += sizeof(Value) + SizeOf(item);
  return bytes;
}

class Expander {
 public:
  explicit Expander(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void Declare(Declaration& declaration);
  void Expand(Element& element);

 private:
  enum class Wanted : uint8_t { kAnyValue, kScalar };

  void CheckName(const Located& name);
  void Expand(Value& value, Wanted wanted);
  void Interpolate(Value& string);
  /// The value of a name that is used at `use`, or null after an error.
  const Value* Use(llvm::StringRef name, Span use, Wanted wanted);
  void ReportUnknown(llvm::StringRef name, Span use);
  /// Counts `bytes` toward the limit, which is reported only once.
  bool Spend(size_t bytes, Span place);

  Diagnostics& diagnostics_;
  /// A variant is here as `Enum.VARIANT`, which no constant can be called.
  llvm::StringMap<Value> values_;
  llvm::StringSet<> enums_;
  size_t expanded_bytes_ = 0;
};

void Expander::Declare(Declaration& declaration) {
  auto report_repeated = [&](const Located& name) {
    diagnostics_.Error(kBadConstant, name.span, "`{0}` is declared twice",
                       name.text);
  };
  std::string prefix;
  if (const std::optional<Located>& name = declaration.enum_name) {
    if (!enums_.insert(name->text).second) return report_repeated(*name);
    prefix = name->text + ".";
  } else {
    CheckName(declaration.bindings.front().name);
  }
  for (Binding& binding : declaration.bindings) {
    Expand(binding.value, Wanted::kAnyValue);
    // The name of an enum is stored again with each of its variants.
    if (!Spend(prefix.size(), binding.name.span)) return;
    if (!values_.try_emplace(prefix + binding.name.text, binding.value)
             .second) {
      report_repeated(binding.name);
    }
  }
}

void Expander::CheckName(const Located& name) {
  if (name.text == kArgs || name.text == "true" || name.text == "false") {
    diagnostics_.Error(kBadConstant, name.span,
                       "`{0}` is reserved; give the constant another name",
                       name.text);
  } else if (name.text.find_first_of(".-") != std::string::npos) {
    diagnostics_.Error(kBadConstant, name.span,
                       "a constant's name has only letters, digits and `_`");
  }
}

void Expander::Expand(Element& element) {
  const bool is_call = element.kind == Element::Kind::kCall;
  for (Value& value : element.values) {
    if (is_call && value.kind == Value::Kind::kName && value.text == kArgs) {
      continue;
    }
    Expand(value, is_call ? Wanted::kScalar : Wanted::kAnyValue);
  }
  if (!element.block) return;
  for (Element& child : *element.block) Expand(child);
}

void Expander::Expand(Value& value, Wanted wanted) {
  for (Value& item : value.items) Expand(item, Wanted::kScalar);
  if (value.kind == Value::Kind::kString) return Interpolate(value);
  if (value.kind != Value::Kind::kName) return;

  const Span use = value.span;
  const Value* found = Use(value.text, use, wanted);
  value = found != nullptr ? *found : Value();
  value.span = use;
  value.is_expanded = true;
}

void Expander::Interpolate(Value& string) {
  std::string result;
  llvm::StringRef rest = string.text;
  while (!rest.empty()) {
    if (rest.consume_front("$$")) {
      result += '$';
    } else if (!rest.consume_front("${")) {
      result += rest.front();
      rest = rest.drop_front();
    } else if (!rest.contains('}')) {
      diagnostics_.Error(kBadConstant, string.span,
                         "`${{` is not closed; write `$$` for a dollar sign");
      string.kind = Value::Kind::kError;
      break;
    } else {
      const auto [name, after] = rest.split('}');
      rest = after;
      string.is_expanded = true;
      if (const Value* found = Use(name, string.span, Wanted::kScalar)) {
        result += found->text;
      } else {
        string.kind = Value::Kind::kError;
      }
    }
  }
  string.text = std::move(result);
}

const Value* Expander::Use(llvm::StringRef name, Span use, Wanted wanted) {
  if (expanded_bytes_ > limits::kExpansionBytes) return nullptr;
  const auto found = values_.find(name);
  if (found == values_.end()) {
    ReportUnknown(name, use);
    return nullptr;
  }
  const Value& value = found->second;
  if (value.kind == Value::Kind::kError) return nullptr;
  if (value.kind == Value::Kind::kArray && wanted == Wanted::kScalar) {
    diagnostics_.Error(kBadConstant, use,
                       "`{0}` is an array, and one value is wanted here", name);
    return nullptr;
  }
  return Spend(SizeOf(value), use) ? &value : nullptr;
}

bool Expander::Spend(size_t bytes, Span place) {
  if (expanded_bytes_ > limits::kExpansionBytes) return false;
  expanded_bytes_ += bytes;
  if (expanded_bytes_ <= limits::kExpansionBytes) return true;
  diagnostics_.Error(kOverLimit, place,
                     "the constants expand to more than {0} bytes",
                     limits::kExpansionBytes);
  return false;
}

void Expander::ReportUnknown(llvm::StringRef name, Span use) {
  const auto [enum_name, variant] = name.split('.');
  if (name == kArgs) {
    diagnostics_.Error(kBadConstant, use,
                       "`args` stands only as an argument of a command's step");
  } else if (!enums_.contains(enum_name)) {
    diagnostics_.Error(kBadConstant, use,
                       "unknown name `{0}`; declare it above with `const` or "
                       "`enum`, or put text in quotes",
                       name);
  } else if (variant.empty()) {
    diagnostics_.Error(kBadConstant, use,
                       "`{0}` is an enum; name one of its variants", name);
  } else {
    diagnostics_.Error(kBadConstant, use, "the enum `{0}` has no variant `{1}`",
                       enum_name, variant);
  }
}

}  // namespace

void ExpandConstants(Document& document, Diagnostics& diagnostics) {
  Expander expander(diagnostics);
  for (Declaration& declaration : document.declarations) {
    expander.Declare(declaration);
  }
  for (Element& element : document.elements) expander.Expand(element);
}

}  // namespace refract::project
