// Finds what a name declared at top level means in some file.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "toolchain/check/context.h"

namespace refract::check {

/// Each suggestion reads every name, so a flood of errors goes without them.
inline constexpr size_t kErrorsWithSuggestions = 200;

/// The modules that a qualifier stands for. Empty means no qualifier.
using Qualifier = std::vector<const Module*>;

bool IsVisible(ast::Visibility visibility, const Module& owner,
               const Module& from);
/// The same by the marker alone, for a member of a value that `from` was given.
bool Permits(ast::Visibility visibility, const Module& owner,
             const Module& from);

/// Whether `from` can name `entity` with no qualifier.
bool IsInView(const Entity& entity, const Module& from);

/// Whether two files see each other's `internal` declarations.
bool InSamePackage(const Module& left, const Module& right);

/// "private to the file that declares it", or the like.
llvm::StringRef DescribeHidden(ast::Visibility visibility);

/// What the import path or alias `path` stands for in `from`, if anything.
Qualifier FindQualifier(const Context& context, const Module& from,
                        llvm::ArrayRef<ast::Name> path);

/// Chooses among the declarations of one name: the file's own, then those it
/// imports, then the rest of the program's, then the library's. Answers null
/// when there is none. An ambiguous or hidden one is reported and still
/// answered, so that checking can go on.
const Entity* ChooseEntity(Context& context, const Module& from,
                           const ast::Name& name, const Qualifier& qualifier,
                           llvm::ArrayRef<const Entity*> declarations);

template <typename T>
T* Lookup(Context& context, const NameTable<T>& table, const Module& from,
          const ast::Name& name, const Qualifier& qualifier = {}) {
  llvm::ArrayRef<T*> found = Declarations(table, name.text);
  const Entity* chosen = ChooseEntity(context, from, name, qualifier,
                                      llvm::to_vector_of<const Entity*>(found));
  return chosen ? *llvm::find(found, chosen) : nullptr;
}

/// Whether `from` can name a declaration called `name`. Reports nothing.
template <typename T>
bool HasVisible(const NameTable<T>& table, const Module& from,
                llvm::StringRef name) {
  return llvm::any_of(Declarations(table, name),
                      [&](const T* entity) { return IsInView(*entity, from); });
}

/// The library's own declaration called `name`, which syntax stands for
/// whatever the program declares.
template <typename T>
T& LibraryEntity(const NameTable<T>& table, llvm::StringRef name) {
  for (T* entity : Declarations(table, name)) {
    if (entity->module->is_library) return *entity;
  }
  llvm::report_fatal_error("the standard library lacks `" + name + "`");
}

/// Whether `type` is an instance of the library's type `name`.
bool IsLibraryType(const Type* type, llvm::StringRef name);

const TypeDecl* FindNested(const TypeDecl& owner, llvm::StringRef name);

/// How a file reaches a function. A call tries these in order.
enum class Reach : uint8_t {
  kNested,
  kOrdinary,
  kPrelude,
  /// Only the file that instantiated the calling generic reaches it.
  kInstantiator,
  /// It is weak.
  kLastResort,
  kNone,
};

/// `reach`, or the last resort if `function` is weak.
Reach Weakened(Reach reach, const Function& function, const Module& from);
Reach ReachOf(const Function& function, const Module& from);

/// Reports a name that only an `unsafe module` may write. True if it did.
bool RefuseReservedName(Context& context, const Module& from,
                        const ast::Name& name);

/// The names in `table` that `from` can see, for suggestions.
template <typename T>
void AddVisibleNames(const NameTable<T>& table, const Module& from,
                     std::vector<llvm::StringRef>& names) {
  for (const auto& [name, entities] : table) {
    if (HasVisible(table, from, name)) names.push_back(name);
  }
}

/// Adds a note with the nearest of `known`, if one is near.
void SuggestName(Diagnostic& diagnostic, llvm::StringRef name,
                 llvm::ArrayRef<llvm::StringRef> known);

void SuggestImport(Diagnostic& diagnostic, const std::string& module);

void ReportUnimported(Context& context, const ast::Name& name,
                      const std::string& module);

/// Reports that there is no `what` called `name`, with the import that would
/// give one, or else the nearest of `known`.
void ReportUnknown(Context& context, llvm::StringRef what,
                   const ast::Name& name,
                   llvm::function_ref<std::vector<llvm::StringRef>()> known);

}  // namespace refract::check
