// The state that every part of the checker shares while it checks one program
// for one target.

#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "targets/target.h"
#include "toolchain/base/diagnostics.h"
#include "toolchain/check/check.h"
#include "toolchain/check/entities.h"
#include "toolchain/check/gaps.h"
#include "toolchain/check/source_tree.h"
#include "toolchain/check/tree.h"

namespace refract::check {

// Prismio's codes for the checker's diagnostics.
inline constexpr llvm::StringLiteral kMissingModuleCode = "P1001";
inline constexpr llvm::StringLiteral kUnreadableCode = "P1005";
inline constexpr llvm::StringLiteral kHostedModuleCode = "P1094";
inline constexpr llvm::StringLiteral kOwnBuildCode = "P1117";
inline constexpr llvm::StringLiteral kNoManifestCode = "P1118";
inline constexpr llvm::StringLiteral kSemanticCode = "P4001";
inline constexpr llvm::StringLiteral kWarningCode = "P4003";
inline constexpr llvm::StringLiteral kOwnershipCode = "P4101";

/// The declarations of one kind in every loaded module, by name.
template <typename T>
using NameTable = llvm::MapVector<llvm::StringRef, llvm::SmallVector<T*, 1>>;

template <typename T>
llvm::ArrayRef<T*> Declarations(const NameTable<T>& table,
                                llvm::StringRef name) {
  auto it = table.find(name);
  return it == table.end() ? llvm::ArrayRef<T*>() : it->second;
}

/// An impl, and the arguments with which it applies to some type.
struct AppliedImpl {
  const Impl* impl = nullptr;
  TypeList args;

  explicit operator bool() const { return impl != nullptr; }
};

/// How much of an expression's type comes from where it stands. Of two
/// operands, the one that comes first here is checked first.
enum class Openness : uint8_t {
  kClosed,
  /// Integer literals and shifts of them. The count's type is the default.
  kShifted,
  /// Literals, and arithmetic on literals alone.
  kInteger,
  kFloat,
  kNone,
  kEmptyList,
};

/// How plain data lies in memory.
struct PlainLayout {
  /// A multiple of `align`.
  uint32_t size = 0;
  uint32_t align = 1;
  /// Of each field of a struct.
  std::vector<uint32_t> offsets;
};

struct Context {
  Context(SourceTree& tree, const targets::Target& target,
          const Options& options, Diagnostics& diagnostics, Program& program)
      : tree(tree),
        target(target),
        options(options),
        diagnostics(diagnostics),
        program(program),
        types(program.types) {}

  /// Raises a semantic error. A `Type` among the arguments is shown by name.
  template <typename... Args>
  Diagnostic& Error(Span span, const char* format, const Args&... args) {
    return Report(Severity::kError, kSemanticCode, span,
                  llvm::formatv(format, Shown(args)...).str());
  }

  /// Raises a diagnostic unless an equal one was raised. One inside a generic
  /// gets a note for each call that led to it, and one inside the library is
  /// moved to the program's own call.
  Diagnostic& Report(Severity severity, llvm::StringRef code, Span span,
                     std::string message);

  /// As `Error`, for a name that is not found. It is withheld if one of the
  /// `gaps` may declare the name.
  template <typename... Args>
  Diagnostic& Missing(const ast::Name& name, const char* format,
                      const Args&... args) {
    if (!gaps.MayDeclare(name.text)) return Error(name.span, format, args...);
    ++withheld_count_;
    return repeated_ = {};
  }

  /// Counts the errors so far, raised or withheld.
  size_t fault_count() const {
    return diagnostics.error_count() + withheld_count_;
  }

  SourceTree& tree;
  const targets::Target& target;
  const Options& options;
  Diagnostics& diagnostics;
  Program& program;
  TypeStore& types;

  Gaps gaps;
  std::map<std::string, Module*, std::less<>> modules;
  NameTable<TypeDecl> type_names;
  NameTable<Trait> trait_names;
  NameTable<Typelist> typelist_names;
  NameTable<Global> global_names;
  NameTable<Global> associated_constants;
  /// Free functions, methods and properties.
  NameTable<const Function> function_names;
  /// The same, by the type of a bare `self`.
  llvm::StringMap<ByTarget<Function>> methods;
  /// Those that are called through their type.
  llvm::StringMap<ByTarget<Function>> type_functions;

  using InstanceKey =
      std::tuple<const Function*, TypeList, llvm::SmallVector<uint32_t, 1>,
                 FileId, uint32_t>;
  std::map<InstanceKey, Instance*> instances;
  std::map<std::tuple<const Type*, const Trait*, TypeList>, AppliedImpl>
      impl_cache;
  llvm::DenseMap<const ast::Expr*, Openness> openness;
  std::map<const Type*, PlainLayout> plain_layouts;
  /// What the pointers in fields point at. Whether that is plain data is known
  /// only once every struct is complete, since one may point at itself.
  std::vector<std::pair<const Type*, Span>> field_pointees;
  /// How many searches for an impl are under way, each for a bound of the last.
  unsigned impl_search_depth = 0;
  /// The instance whose body is being checked, if any.
  const Instance* current = nullptr;

 private:
  template <typename T>
  static decltype(auto) Shown(const T& value) {
    if constexpr (std::is_convertible_v<T, const Type*>) {
      return NameOf(value);
    } else {
      return value;
    }
  }

  std::set<std::tuple<FileId, uint32_t, std::string>> reported_;
  /// Takes the notes of a diagnostic that was not raised.
  Diagnostic repeated_;
  size_t withheld_count_ = 0;
};

}  // namespace refract::check
