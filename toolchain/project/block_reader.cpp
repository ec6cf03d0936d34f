#include "toolchain/project/block_reader.h"

#include <string>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "toolchain/base/suggest.h"
#include "toolchain/project/codes.h"

namespace refract::project {
namespace {

llvm::StringRef Describe(Value::Kind kind) {
  switch (kind) {
    case Value::Kind::kString:
      return "a string";
    case Value::Kind::kInteger:
      return "an integer";
    case Value::Kind::kBoolean:
      return "a boolean";
    case Value::Kind::kArray:
      return "an array";
    case Value::Kind::kName:
      return "`args`";
    case Value::Kind::kError:
      break;
  }
  llvm_unreachable("a value with an error raises no other");
}

struct Form {
  llvm::StringRef noun;
  /// What follows the name.
  llvm::StringRef shape;
};

Form FormOf(Element::Kind kind) {
  switch (kind) {
    case Element::Kind::kKey:
      return {"key", " = ..."};
    case Element::Kind::kCall:
      return {"call", "(...)"};
    case Element::Kind::kBlock:
      return {"block", " { ... }"};
  }
  llvm_unreachable("not a kind of element");
}

/// The top level is the block of an element with no name.
std::string Describe(const Element& owner) {
  return owner.name.text.empty() ? "the manifest" : "`" + owner.name.text + "`";
}

bool ExpectKind(const Element& element, const Value& value, Value::Kind kind,
                Diagnostics& diagnostics) {
  if (value.kind != kind && value.kind != Value::Kind::kError) {
    diagnostics.Error(kWrongKind, value.span, "`{0}` takes {1} here, not {2}",
                      element.name.text, Describe(kind), Describe(value.kind));
  }
  return value.kind == kind;
}

}  // namespace

BlockReader::BlockReader(const Element& owner, Diagnostics& diagnostics)
    : owner_(owner), diagnostics_(diagnostics) {
  if (owner.block) elements_ = *owner.block;
}

void BlockReader::Read(const Element& owner, Diagnostics& diagnostics,
                       Visitor visit) {
  BlockReader reader(owner, diagnostics);
  visit(reader);
  reader.ReportUnknown();
}

std::optional<Located> BlockReader::String(llvm::StringRef name,
                                           Presence presence) {
  const Element* key = Key(name, presence);
  if (key == nullptr) return std::nullopt;
  return ExpectText(*key, key->values.front(), diagnostics_);
}

std::optional<Located> BlockReader::Choice(
    llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> choices) {
  std::optional<Located> value = String(name);
  if (!value || llvm::is_contained(choices, value->text)) return value;
  diagnostics_.Error(kBadValue, value->span,
                     "`{0}` cannot be `{1}`; the choices are {2}", name,
                     value->text, llvm::join(choices, ", "));
  return std::nullopt;
}

std::optional<bool> BlockReader::Boolean(llvm::StringRef name) {
  const Element* key = Key(name);
  if (key == nullptr || !ExpectKind(*key, key->values.front(),
                                    Value::Kind::kBoolean, diagnostics_)) {
    return std::nullopt;
  }
  return key->values.front().text == "true";
}

std::vector<Located> BlockReader::Strings(llvm::StringRef name) {
  const Element* key = Key(name);
  if (key == nullptr) return {};
  const Value& array = key->values.front();
  if (!ExpectKind(*key, array, Value::Kind::kArray, diagnostics_)) return {};
  if (array.items.empty()) {
    diagnostics_.Error(kBadValue, array.span,
                       "`{0}` needs at least one string, or can be left out",
                       name);
  }
  std::vector<Located> strings;
  for (const Value& item : array.items) {
    if (std::optional<Located> text = ExpectText(*key, item, diagnostics_)) {
      strings.push_back(std::move(*text));
    }
  }
  return strings;
}

const Element* BlockReader::Key(llvm::StringRef name, Presence presence) {
  return TakeOne(name, Element::Kind::kKey, presence);
}

void BlockReader::Block(llvm::StringRef name, Visitor visit,
                        Presence presence) {
  if (const Element* block = TakeOne(name, Element::Kind::kBlock, presence)) {
    Read(*block, diagnostics_, visit);
  }
}

std::vector<const Element*> BlockReader::Calls(
    llvm::ArrayRef<llvm::StringRef> names) {
  llvm::append_range(known_, names);
  std::vector<const Element*> calls;
  for (const Element& element : elements_) {
    if (llvm::is_contained(names, element.name.text) &&
        HasForm(element, Element::Kind::kCall)) {
      calls.push_back(&element);
    }
  }
  return calls;
}

const Element* BlockReader::Find(llvm::StringRef name) const {
  const auto* found = llvm::find_if(elements_, [&](const Element& element) {
    return element.name.text == name;
  });
  return found == elements_.end() ? nullptr : found;
}

const Element* BlockReader::TakeOne(llvm::StringRef name, Element::Kind kind,
                                    Presence presence) {
  known_.push_back(name);
  const Element* first = Find(name);
  if (first == nullptr) {
    if (presence == Presence::kRequired) {
      diagnostics_.Error(kMissingElement, owner_.name.span,
                         "{0} needs `{1}{2}`", Describe(owner_), name,
                         FormOf(kind).shape);
    }
    return nullptr;
  }
  for (const Element& later : llvm::make_range(first + 1, elements_.end())) {
    if (later.name.text != name) continue;
    diagnostics_.Error(kRepeatedElement, later.name.span,
                       "`{0}` may appear only once in {1}", name,
                       Describe(owner_));
  }
  return HasForm(*first, kind) ? first : nullptr;
}

bool BlockReader::HasForm(const Element& element, Element::Kind kind) {
  if (element.kind == kind) return true;
  const Form form = FormOf(kind);
  diagnostics_.Error(kWrongKind, element.name.span,
                     "`{0}` is a {1}, written `{0}{2}`", element.name.text,
                     form.noun, form.shape);
  return false;
}

void BlockReader::ReportUnknown() {
  for (const Element& element : elements_) {
    if (llvm::is_contained(known_, element.name.text)) continue;
    const llvm::StringRef nearest = NearestName(element.name.text, known_);
    diagnostics_.Error(
        kUnknownElement, element.name.span, "unknown {0} `{1}` in {2}; {3}",
        FormOf(element.kind).noun, element.name.text, Describe(owner_),
        nearest.empty() ? "it holds " + llvm::join(known_, ", ")
                        : "did you mean `" + nearest.str() + "`?");
  }
}

bool ExpectString(const Element& element, const Value& value,
                  Diagnostics& diagnostics) {
  return ExpectKind(element, value, Value::Kind::kString, diagnostics);
}

std::optional<Located> ExpectText(const Element& element, const Value& value,
                                  Diagnostics& diagnostics) {
  if (!ExpectString(element, value, diagnostics)) return std::nullopt;
  if (!value.text.empty()) return Located{value.text, value.span};
  diagnostics.Error(kBadValue, value.span, "`{0}` takes no empty string",
                    element.name.text);
  return std::nullopt;
}

bool ExpectArity(const Element& call, Arity arity, Diagnostics& diagnostics) {
  const size_t count = call.values.size();
  if (count >= arity.least && count <= arity.most) return true;
  diagnostics.Error(kWrongKind, call.name.span,
                    "`{0}` takes {1}, and is given {2}", call.name.text,
                    arity.wanted, count);
  return false;
}

void ExpectNoBlock(const Element& call, Diagnostics& diagnostics) {
  if (!call.block) return;
  diagnostics.Error(kWrongKind, call.name.span, "`{0}(...)` takes no block",
                    call.name.text);
}

}  // namespace refract::project
