// Every build reads every descriptor, so files are applied straight onto a
// `Target`: no merged tree is built. `kFields` is the whole schema.

#include "targets/descriptor.h"

#include <toml++/toml.h>

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "targets/consistency.h"

namespace refract::targets {
namespace {

using llvm::createStringError;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
using llvm::Twine;
using Node = const toml::node&;

// Each `Read` stores a value, or fails with what the value must be.

Error Read(Node node, std::string& into) {
  if (!node.is_string()) return createStringError("a string");
  into = node.ref<std::string>();
  return Error::success();
}

Error Read(Node node, bool& into) {
  if (!node.is_boolean()) return createStringError("true or false");
  into = node.ref<bool>();
  return Error::success();
}

Error Read(Node node, int& into) {
  const int value = node.is_integer() ? node.value_or(0) : 0;
  if (value <= 0) return createStringError("a positive integer");
  into = value;
  return Error::success();
}

Error Read(Node node, std::vector<std::string>& into) {
  const toml::array* list = node.as_array();
  if (!list || !(list->empty() || list->is_homogeneous<std::string>())) {
    return createStringError("a list of strings");
  }
  for (Node element : *list) into.push_back(element.ref<std::string>());
  return Error::success();
}

Error Read(Node node, Renames& into) {
  const toml::table* table = node.as_table();
  if (!table || !table->is_homogeneous<std::string>()) {
    return createStringError("a table of strings");
  }
  for (const auto& [name, value] : *table) {
    into[std::string(name.str())] = value.ref<std::string>();
  }
  return Error::success();
}

// Stores the position of a word among `words`, which are in an enum's order.
template <typename Ordinal>
Error ReadWord(Node node, Ordinal& into, llvm::ArrayRef<StringRef> words) {
  const auto* word =
      llvm::find(words, StringRef(node.value_or(std::string_view())));
  if (word == words.end()) {
    return createStringError("one of " + llvm::join(words, ", "));
  }
  into = static_cast<Ordinal>(word - words.begin());
  return Error::success();
}

enum Presence : uint8_t {
  kRequired,
  kOptional,
  // Required unless the target is freestanding.
  kHosted,
};

struct Field {
  std::string_view key;
  Presence presence;
  Error (*read)(Node node, Target& target);
};

// NOLINTBEGIN(bugprone-macro-parentheses): `member` follows a dot.
#define VALUE(member) \
  [](Node node, Target& target) { return Read(node, target.member); }
#define WORD(member, ...)                                \
  [](Node node, Target& target) {                        \
    return ReadWord(node, target.member, {__VA_ARGS__}); \
  }
// NOLINTEND(bugprone-macro-parentheses)

constexpr auto kFields = std::to_array<Field>({
    {"aliases", kOptional, VALUE(aliases)},
    {"in_all", kOptional, VALUE(in_all)},
    {"triple", kRequired, VALUE(triple)},
    {"cpu", kRequired, VALUE(cpu)},
    {"features", kOptional, VALUE(features)},
    {"abi", kOptional, VALUE(abi)},
    {"cpu_needs", kOptional, VALUE(cpu_needs)},
    {"cpu_option", kOptional, VALUE(cpu_option)},
    {"baseline_option", kOptional, VALUE(baseline_option)},
    {"floats.features", kOptional, VALUE(floats.features)},
    {"floats.soft_features", kOptional, VALUE(floats.soft_features)},
    {"floats.soft_abi", kOptional, VALUE(floats.soft_abi)},
    {"pointer_bits", kRequired, VALUE(pointer_bits)},
    {"object_format", kRequired,
     WORD(object_format, "elf", "coff", "macho", "wasm")},
    {"relocation_model", kRequired, WORD(relocation_model, "static", "pic")},
    {"stack_probe", kRequired,
     WORD(stack_probe, "none", "inline", "call", "entry")},
    {"code_models", kOptional, VALUE(code_models)},
    {"alignment_64", kOptional, VALUE(alignment_64)},
    {"alignment_128", kOptional, VALUE(alignment_128)},
    {"registers", kOptional, VALUE(registers)},
    {"freestanding", kOptional, VALUE(is_freestanding)},
    {"freestanding_twin", kOptional, VALUE(freestanding_twin)},
    {"system", kRequired, VALUE(system)},
    {"platform", kRequired,
     WORD(system_ordinal, "Windows", "Linux", "MacOS", "Unknown")},
    {"architecture", kRequired,
     WORD(architecture_ordinal, "X86_64", "ARM64", "Unknown")},
    {"environment", kRequired,
     WORD(environment_ordinal, "GNU", "Musl", "MSVC", "MinGW", "Unknown")},
    {"capabilities", kOptional, VALUE(capabilities)},
    {"sysroot", kRequired, VALUE(sysroot)},
    {"sysroot_recipe", kRequired, VALUE(sysroot_recipe)},
    {"runtime_platforms", kHosted, VALUE(runtime_platforms)},
    {"executable_suffix", kOptional, VALUE(executable_suffix)},
    {"object_suffix", kRequired, VALUE(object_suffix)},
    {"errno.accessor", kOptional, VALUE(errno_accessor)},
    {"errno.variable", kOptional, VALUE(errno_variable)},
    {"errno.interrupted", kHosted, VALUE(errno_interrupted)},
    {"errno.again", kHosted, VALUE(errno_again)},
    {"console_write.name", kHosted, VALUE(console_write.name)},
    {"console_write.count_bits", kOptional, VALUE(console_write.count_bits)},
    {"console_write.result_bits", kOptional, VALUE(console_write.result_bits)},
    {"c_symbols", kOptional, VALUE(c_symbols)},
    {"system_call.text", kOptional, VALUE(system_call.text)},
    {"system_call.constraints", kOptional, VALUE(system_call.constraints)},
    {"system_call.numbering", kOptional,
     WORD(system_call.numbering_ordinal, "generic", "x86-64", "arm")},
    {"linker.flavor", kRequired,
     WORD(linker.flavor, "elf", "mingw", "macho", "wasm")},
    {"linker.arguments", kRequired, VALUE(linker.arguments)},
    {"linker.strip_arguments", kRequired, VALUE(linker.strip_arguments)},
    {"linker.start_files", kOptional, VALUE(linker.start_files)},
    {"linker.libraries", kRequired, VALUE(linker.libraries)},
    {"linker.float_libraries", kOptional, VALUE(linker.float_libraries)},
    {"linker.end_files", kOptional, VALUE(linker.end_files)},
    {"linker.shared_file", kOptional, VALUE(linker.shared_file)},
    {"linker.shared_arguments", kOptional, VALUE(linker.shared_arguments)},
    {"linker.shared_start_files", kOptional, VALUE(linker.shared_start_files)},
    {"linker.shared_libraries", kOptional, VALUE(linker.shared_libraries)},
    {"linker.dependent_libraries", kOptional,
     VALUE(linker.dependent_libraries)},
    {"cc.arguments", kOptional, VALUE(cc.arguments)},
    {"cc.link_arguments", kOptional, VALUE(cc.link_arguments)},
    {"cc.libraries", kOptional, VALUE(cc.libraries)},
    {"cc.prefers_static", kOptional, VALUE(cc.prefers_static)},
    {"runner.command", kOptional, VALUE(runner.command)},
    {"runner.package", kOptional, VALUE(runner.package)},
});

#undef VALUE
#undef WORD

// A target on its way through its bases.
struct Draft {
  Target target;
  std::bitset<kFields.size()> given;
  // The files being applied, each inherited by the one before it.
  std::vector<std::string> chain;
};

Error ErrorAt(const toml::source_region& place, const Twine& message) {
  return createStringError(*place.path + ":" + Twine(place.begin.line) + ": " +
                           message);
}

Error ApplyTable(const toml::table& table, const std::string& prefix,
                 Draft& draft) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (key == "inherits") continue;

    const auto* field = llvm::find_if(
        kFields, [&](const Field& field) { return field.key == key; });
    if (field != kFields.end()) {
      if (Error error = field->read(node, draft.target)) {
        return ErrorAt(node.source(),
                       "`" + key + "` must be " + toString(std::move(error)));
      }
      draft.given.set(field - kFields.begin());
    } else if (node.is_table() && !node.as_table()->empty()) {
      if (Error error = ApplyTable(*node.as_table(), key + ".", draft)) {
        return error;
      }
    } else {
      return ErrorAt(node.source(), "unknown key `" + key + "`");
    }
  }
  return Error::success();
}

class Reader {
 public:
  explicit Reader(StringRef directory) : directory_(directory) {}

  Expected<Target> ReadTarget(const std::string& name) {
    Draft draft{.target = {.name = name}};
    if (Error error = ApplyFile(name, draft)) return error;
    for (const auto& [index, field] : llvm::enumerate(kFields)) {
      const bool is_required =
          field.presence == kRequired ||
          (field.presence == kHosted && !draft.target.is_freestanding);
      if (is_required && !draft.given[index]) {
        return createStringError(PathOf(name) + ": `" + Twine(field.key) +
                                 "` is missing");
      }
    }
    ConsoleWrite& write = draft.target.console_write;
    for (int* bits : {&write.count_bits, &write.result_bits}) {
      if (*bits == 0) *bits = draft.target.pointer_bits;
    }
    if (std::optional<std::string> conflict = FindContradiction(draft.target)) {
      return createStringError(PathOf(name) + ": " + *conflict);
    }
    return std::move(draft.target);
  }

 private:
  std::string PathOf(StringRef name) const {
    llvm::SmallString<128> path(directory_);
    llvm::sys::path::append(path, name + ".toml");
    return std::string(path);
  }

  Expected<const toml::table&> Parse(StringRef name) {
    if (auto file = files_.find(name); file != files_.end()) {
      return file->second;
    }
    const std::string path = PathOf(name);
    auto text = llvm::MemoryBuffer::getFile(path);
    if (!text) return llvm::createFileError(path, text.getError());
    toml::parse_result parsed =
        toml::parse(std::string_view((*text)->getBuffer()), path);
    if (!parsed) {
      return ErrorAt(parsed.error().source(), parsed.error().description());
    }
    return files_[name] = std::move(parsed).table();
  }

  Error ApplyFile(const std::string& name, Draft& draft) {
    Expected<const toml::table&> file = Parse(name);
    if (!file) return file.takeError();

    if (const toml::node* inherits = file->get("inherits")) {
      std::vector<std::string> bases;
      if (Error error = Read(*inherits, bases)) {
        return ErrorAt(inherits->source(),
                       "`inherits` must be " + toString(std::move(error)));
      }
      draft.chain.push_back(name);
      for (const std::string& base : bases) {
        if (llvm::is_contained(draft.chain, base)) {
          return ErrorAt(inherits->source(),
                         "`" + base + "` inherits from itself");
        }
        if (Error error = ApplyFile(base, draft)) return error;
      }
      draft.chain.pop_back();
    }
    return ApplyTable(*file, "", draft);
  }

  StringRef directory_;
  llvm::StringMap<toml::table> files_;
};

}  // namespace

Expected<std::vector<Target>> ReadDescriptors(
    StringRef directory, llvm::ArrayRef<std::string> names) {
  Reader reader(directory);
  std::vector<Target> targets;
  for (const std::string& name : names) {
    Expected<Target> target = reader.ReadTarget(name);
    if (!target) return target.takeError();
    targets.push_back(std::move(*target));
  }
  return targets;
}

}  // namespace refract::targets
