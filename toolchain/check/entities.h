// What a program declares: modules, types, traits, impls, globals and
// functions, and the instances that are made from functions.

#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "toolchain/base/source.h"
#include "toolchain/check/builtin.h"
#include "toolchain/check/types.h"
#include "toolchain/parse/ast.h"

namespace refract::check {

class Body;
struct Expr;
struct Function;
struct Impl;
struct Module;
struct PackageSources;
struct Variable;

/// How one file imports one module.
struct Import {
  bool is_whole = false;
  /// The declarations that selective imports name.
  std::vector<ast::Name> names;
};

/// Where the code of a module's plain functions and globals is.
enum class Code : uint8_t {
  /// It is compiled now, as far as it is used.
  kOwn,
  /// It is compiled now, all of it, for programs to call.
  kLibrary,
  kPrebuilt,
};

struct Module {
  /// The import path, such as "shop.cart".
  std::string path;
  /// The language's package, which is the folder: what `internal` extends to.
  std::string package;
  /// The dependency that it belongs to; null for the program and for `std`.
  const PackageSources* origin = nullptr;
  Code code = Code::kOwn;
  const ast::File* file = nullptr;
  /// The top-level declarations, with the target's platform blocks opened.
  std::vector<const ast::Decl*> decls;
  /// The module that importers see. A large library module is written as
  /// several files, and for each of those this is the main one.
  const Module* whole = this;
  /// Whether it belongs to the standard library.
  bool is_library = false;
  bool is_prelude = false;
  /// Whether it is one of Refract's additions to Prismio's library.
  bool is_extension = false;
  /// Whether it is one, or is loaded only because one imports it. Its names
  /// yield to all others, so that no Prismio program changes its meaning.
  bool is_weak = false;
  /// Whether it is the module `build`, of the program or of its `origin`.
  bool is_build = false;
  bool may_use_builtins = false;
  /// Whether some file of the program names it in an import.
  bool is_imported = false;
  llvm::DenseMap<const Module*, Import> imports;
  /// What the import paths and aliases of this file stand for.
  std::map<std::string, std::vector<const Module*>> qualifiers;
};

struct Entity {
  llvm::StringRef name;
  Span span;
  const Module* module = nullptr;
  /// Never `kUnmarked`.
  ast::Visibility visibility = ast::Visibility::kPublic;
  /// Of a weak type, trait, typelist or global: those of the same name that it
  /// yields to.
  llvm::SmallVector<const Entity*, 0> rivals;
};

/// A type parameter, with the bounds of its `where` clauses too.
struct GenericParam {
  ast::Name name;
  /// The `impl Trait` that this stands for, when it has no name.
  const ast::Type* anonymous = nullptr;
  llvm::SmallVector<const ast::Bound*, 2> bounds;
};

/// What the names in a written type mean at some place.
struct TypeScope {
  struct Binding {
    const GenericParam* param = nullptr;
    const Type* type = nullptr;
  };

  const Module* module = nullptr;
  llvm::SmallVector<Binding, 2> bindings;
  const Type* self = nullptr;
  /// The impl that gives `Self.Item` its meaning, and its type arguments.
  const Impl* impl = nullptr;
  TypeList impl_args;
  /// The struct whose nested structs go by their short names.
  const TypeDecl* owner = nullptr;
  /// The function whose constants may give an array's length.
  Body* body = nullptr;
  /// Whether types are patterns, whose bounds are not checked.
  bool is_pattern = false;
};

/// A struct, an enum or a codeset.
struct TypeDecl : Entity {
  /// With its owners, such as "Oven.Timer".
  std::string full_name;
  const ast::StructDecl* struct_syntax = nullptr;
  const ast::EnumDecl* enum_syntax = nullptr;
  std::vector<GenericParam> params;
  const TypeDecl* owner = nullptr;
  std::vector<const TypeDecl*> nested;
  /// Of each field or variant, by its name.
  llvm::DenseMap<llvm::StringRef, uint32_t> positions;
  bool has_payload = false;
  bool is_tuple = false;
  /// Whether it is `Future` or `Channel`, which are copied and have no default.
  bool is_handle = false;
  /// Whether it is a type of `std.simd`: an enum that may hold any number.
  bool is_vector = false;
  mutable unsigned instance_count = 0;

  bool IsCodeset() const { return enum_syntax && enum_syntax->is_codeset; }
};

/// Members of impls, kept by the struct or enum that each impl is for, so that
/// a search does not slow down as a program gains types.
template <typename T>
class ByTarget {
 public:
  /// With a null `decl`, the item may suit any type.
  void Add(const TypeDecl* decl, const T* item) {
    items_[decl].push_back(item);
  }

  /// Those that may suit a type of `decl`, which is null for a built-in type.
  llvm::SmallVector<const T*> For(const TypeDecl* decl) const {
    llvm::SmallVector<const T*> found = items_.lookup(nullptr);
    if (decl) found.append(items_.lookup(decl));
    return found;
  }

 private:
  llvm::DenseMap<const TypeDecl*, llvm::SmallVector<const T*>> items_;
};

/// The bounds that only `unsafe module`s can name, which no impl could express.
enum class TypeClass : uint8_t { kNone, kInteger, kFloat, kPlainEnum, kScalar };

struct Trait : Entity {
  /// Null for a type class.
  const ast::TraitDecl* syntax = nullptr;
  TypeClass type_class = TypeClass::kNone;
  std::vector<GenericParam> params;
  std::vector<const Impl*> impls;
  ByTarget<Impl> impls_by_target;
};

struct Typelist : Entity {
  /// A type, or any type that `trait` or `set` takes.
  struct Entry {
    llvm::StringRef name;
    const Type* type = nullptr;
    const Trait* trait = nullptr;
    const Typelist* set = nullptr;
  };

  const ast::TypelistDecl* syntax = nullptr;
  mutable Progress progress = Progress::kNotStarted;
  mutable std::vector<Entry> entries;
};

struct Impl {
  const ast::ImplDecl* syntax = nullptr;
  const Module* module = nullptr;
  std::vector<GenericParam> params;
  /// Patterns over `params`.
  const Type* target = nullptr;
  TypeList trait_args;
  /// Null for an inherent impl.
  const Trait* trait = nullptr;
  /// Its own functions, then the defaults that it inherits.
  std::vector<const Function*> functions;
};

/// A top-level `let`, `const` or `extern let`, or an associated constant.
struct Global : Entity {
  const ast::GlobalDecl* syntax = nullptr;
  const Impl* impl = nullptr;
  mutable Progress progress = Progress::kNotStarted;
  mutable const Type* type = nullptr;
  /// Constants, and literals of them. Null for an `extern let`.
  mutable Expr* value = nullptr;
};

/// The functions nested in one block.
struct NestedFunctions {
  const NestedFunctions* outer = nullptr;
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<const Function*, 1>>
      functions;
  /// Sets their symbols apart from those of every other block.
  std::string symbol_prefix;
  /// The type parameters of the instance around the block.
  TypeScope scope;
  const Instance* enclosing = nullptr;
};

/// What a pack parameter accepts.
struct PackParam {
  const ast::Param* syntax = nullptr;
  /// The pattern of every argument, or null when `bounds` decide.
  const Type* type = nullptr;
  llvm::SmallVector<const ast::Bound*, 1> bounds;
  /// Set when the arguments come in groups.
  const Typelist* sequence = nullptr;
};

/// A function's types as patterns over its `params`.
struct Signature {
  /// The impl's parameters, then its own, then its `impl Trait`s.
  std::vector<GenericParam> params;
  /// Of the parameters before any pack.
  TypeList fixed;
  std::vector<PackParam> packs;
  const Type* result = nullptr;
  /// For each closure bound, the parameter's position and the result.
  llvm::SmallVector<std::pair<uint32_t, const Type*>, 1> closure_results;
  /// Whether it is a library template over built-in types alone. Such a one
  /// stands for an overload for each of them, and ranks as those would.
  bool is_family = false;
  /// Holds the bound that `...xs: Trait` stands for.
  std::deque<ast::Bound> made_bounds;
};

struct Function : Entity {
  const ast::FunctionDecl* syntax = nullptr;
  const Impl* impl = nullptr;
  /// Whether this is a trait's default method, inherited by `impl`.
  bool is_inherited = false;
  const NestedFunctions* block = nullptr;
  std::optional<Builtin> builtin;
  mutable std::optional<Signature> signature;
  mutable unsigned instance_count = 0;

  /// Whether it is called through its type, as `Point.new()` is.
  bool IsTypeLevel() const {
    return impl && !syntax->is_property &&
           (syntax->params.empty() || syntax->params[0].name.text != "self");
  }
  const Trait* trait() const { return impl ? impl->trait : nullptr; }
};

enum class InstanceKind : uint8_t {
  /// Its body is checked and compiled with the program.
  kDefined,
  /// The same, when its library is compiled, for programs to call.
  kLibrary,
  /// Its code comes prebuilt with its library.
  kImported,
  kForeign,
};

/// A function with concrete types, or a closure's body.
struct Instance {
  /// For a closure, the function that it is written in.
  const Function* function = nullptr;
  InstanceKind kind = InstanceKind::kDefined;
  std::string name;
  std::string symbol;
  Span span;
  ast::Markers markers;
  TypeScope scope;
  /// One for each argument, so a pack has as many as the call passed.
  std::vector<Variable*> params;
  llvm::SmallVector<uint32_t, 1> pack_sizes;
  /// Whether a foreign function takes more arguments, as C's `...` does.
  bool is_c_variadic = false;
  /// Null while it is being inferred.
  const Type* result = nullptr;
  /// The call that first asked for a generic's instance.
  const Instance* caller = nullptr;
  Span call_span;
  /// A `tracked` function has an instance for each call in the program, which
  /// it passes on to the tracked functions that it calls.
  Span tracked_call;
  /// The same for one of the library, whose code stands at that call, so that a
  /// failure is reported there.
  Span site;
  Progress progress = Progress::kNotStarted;
  Expr* body = nullptr;
};

}  // namespace refract::check
