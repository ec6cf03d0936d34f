#include "toolchain/check/declare.h"

#include <array>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/resolve_type.h"
#include "toolchain/check/traits.h"

namespace refract::check {
namespace {

using ast::Visibility;

class Declarer {
 public:
  explicit Declarer(Context& context)
      : context_(context), program_(context.program) {}

  void Run() {
    DeclareBuiltins(program_.modules.front());
    for (const Module& module : llvm::drop_begin(program_.modules)) {
      for (const ast::Decl* decl : module.decls) Declare(module, *decl);
    }
    FindRivals(program_.type_decls);
    FindRivals(program_.traits);
    FindRivals(program_.typelists);
    FindRivals(program_.globals);
    // An impl's header may name any type or trait, so it comes after them all.
    for (Impl& impl : program_.impls) DeclareImpl(impl);
  }

 private:
  void Fill(Entity& entity, const Module& module, const ast::Decl& decl,
            Visibility unmarked) {
    entity.name = decl.name.text;
    entity.span = decl.name.span;
    entity.module = &module;
    entity.visibility =
        decl.visibility == Visibility::kUnmarked ? unmarked : decl.visibility;
    RefuseReservedName(context_, module, decl.name);
  }

  template <typename T>
  void Enter(NameTable<T>& table, T& entity) {
    auto& entries = table[entity.name];
    // A module's declarations are entered together, so its own come last.
    if (!entries.empty() && entries.back()->module == entity.module) {
      context_.Error(entity.span, "`{0}` is declared twice", entity.name)
          .Note(entries.back()->span, "the first declaration is here");
      return;
    }
    entries.push_back(&entity);
  }

  template <typename T>
  void FindRivals(std::deque<T>& entities) {
    for (Entity& entity : entities) {
      if (!entity.module->is_weak) continue;
      auto add = [&](const auto& table) {
        for (const Entity* other : Declarations(table, entity.name)) {
          if (!other->module->is_weak) entity.rivals.push_back(other);
        }
      };
      add(context_.type_names);
      add(context_.trait_names);
      add(context_.typelist_names);
      add(context_.global_names);
    }
  }

  void DeclareBuiltins(const Module& module) {
    for (auto [index, decl] : llvm::enumerate(module.decls)) {
      Function& function = program_.functions.emplace_back();
      function.name = decl->name.text;
      function.module = &module;
      function.syntax = llvm::cast<ast::FunctionDecl>(decl);
      function.builtin = static_cast<Builtin>(index);
      context_.function_names[function.name].push_back(&function);
    }
    static constexpr std::array<std::pair<llvm::StringLiteral, TypeClass>, 4>
        kClasses = {{{"__builtin_Integer", TypeClass::kInteger},
                     {"__builtin_Float", TypeClass::kFloat},
                     {"__builtin_PlainEnum", TypeClass::kPlainEnum},
                     {"__builtin_Scalar", TypeClass::kScalar}}};
    for (auto [name, type_class] : kClasses) {
      Trait& trait = program_.traits.emplace_back();
      trait.name = name;
      trait.module = &module;
      trait.type_class = type_class;
      Enter(context_.trait_names, trait);
    }
  }

  void Declare(const Module& module, const ast::Decl& decl) {
    switch (decl.kind) {
      case ast::DeclKind::kFunction:
        DeclareFunction(module, llvm::cast<ast::FunctionDecl>(decl), nullptr);
        break;
      case ast::DeclKind::kGlobal:
        Enter(context_.global_names,
              NewGlobal(module, llvm::cast<ast::GlobalDecl>(decl)));
        break;
      case ast::DeclKind::kStruct:
      case ast::DeclKind::kEnum:
        Enter(context_.type_names, NewType(module, decl, nullptr));
        break;
      case ast::DeclKind::kTypelist: {
        Typelist& list = program_.typelists.emplace_back();
        Fill(list, module, decl, Visibility::kPublic);
        list.syntax = llvm::cast<ast::TypelistDecl>(&decl);
        Enter(context_.typelist_names, list);
        break;
      }
      case ast::DeclKind::kTrait: {
        Trait& trait = program_.traits.emplace_back();
        Fill(trait, module, decl, Visibility::kPublic);
        trait.syntax = llvm::cast<ast::TraitDecl>(&decl);
        trait.params = DeclareGenerics(context_, trait.syntax->generics);
        Enter(context_.trait_names, trait);
        break;
      }
      case ast::DeclKind::kImpl:
        program_.impls.push_back(
            {.syntax = llvm::cast<ast::ImplDecl>(&decl), .module = &module});
        break;
      case ast::DeclKind::kAsm:
        if (module.code != Code::kPrebuilt) {
          program_.assembly.push_back(llvm::cast<ast::AsmDecl>(decl).text);
        }
        break;
      case ast::DeclKind::kImport:
      case ast::DeclKind::kPlatform:
        break;
    }
  }

  Global& NewGlobal(const Module& module, const ast::GlobalDecl& syntax) {
    Global& global = program_.globals.emplace_back();
    Fill(global, module, syntax,
         syntax.is_extern ? Visibility::kPrivate : Visibility::kPublic);
    global.syntax = &syntax;
    return global;
  }

  TypeDecl& NewType(const Module& module, const ast::Decl& syntax,
                    const TypeDecl* owner) {
    TypeDecl& type = program_.type_decls.emplace_back();
    Fill(type, module, syntax,
         owner ? owner->visibility : Visibility::kInternal);
    type.owner = owner;
    type.full_name = (owner ? owner->full_name + "." : "") + type.name.str();
    type.is_tuple = module.path == "std.tuple";
    type.is_vector = module.path == "std.simd";
    type.is_handle =
        module.is_library && (type.name == "Future" || type.name == "Channel");
    if (!owner && IsBuiltinTypeName(context_, type.name)) {
      context_.Error(type.span, "`{0}` is the name of a built-in type",
                     type.name);
    }
    if (const auto* as_enum = llvm::dyn_cast<ast::EnumDecl>(&syntax)) {
      type.enum_syntax = as_enum;
      type.params = DeclareGenerics(context_, as_enum->generics);
      for (auto [position, variant] : llvm::enumerate(as_enum->variants)) {
        type.positions.try_emplace(variant.name.text, position);
        type.has_payload |= !variant.fields.empty();
      }
      return type;
    }
    type.struct_syntax = llvm::cast<ast::StructDecl>(&syntax);
    type.params = DeclareGenerics(context_, type.struct_syntax->generics);
    for (auto [position, field] : llvm::enumerate(type.struct_syntax->fields)) {
      type.positions.try_emplace(field.name.text, position);
    }
    for (const ast::StructDecl* nested : type.struct_syntax->nested) {
      if (FindNested(type, nested->name.text)) {
        context_.Error(nested->name.span, "`{0}` is declared twice",
                       nested->name.text);
      }
      type.nested.push_back(&NewType(module, *nested, &type));
    }
    return type;
  }

  Function& DeclareFunction(const Module& module,
                            const ast::FunctionDecl& syntax, Impl* impl) {
    Function& function = program_.functions.emplace_back();
    Fill(function, module, syntax,
         impl && impl->trait ? Visibility::kPublic : Visibility::kPrivate);
    function.syntax = &syntax;
    function.impl = impl;
    if (impl) impl->functions.push_back(&function);
    // Nothing can call a test, so its name is free for other uses.
    if (syntax.markers.is_test) return function;
    if (function.IsTypeLevel()) {
      context_.type_functions[function.name].Add(impl->target->decl, &function);
      return function;
    }
    context_.function_names[function.name].push_back(&function);
    bool has_self = impl && !syntax.params.empty() && !syntax.params[0].type;
    context_.methods[function.name].Add(has_self ? impl->target->decl : nullptr,
                                        &function);
    return function;
  }

  void DeclareImpl(Impl& impl) {
    const ast::ImplDecl& syntax = *impl.syntax;
    impl.params = DeclareGenerics(context_, syntax.generics);
    TypeScope scope = PatternScope(context_, *impl.module, impl.params);
    impl.target = scope.self = ResolveType(context_, scope, *syntax.target);
    if (syntax.trait) {
      TraitRef ref = ResolveTrait(context_, scope, *syntax.trait);
      if (ref.trait && ref.trait->syntax && !impl.target->IsError()) {
        impl.trait = ref.trait;
        impl.trait_args = ref.args;
        ref.trait->impls.push_back(&impl);
        ref.trait->impls_by_target.Add(impl.target->decl, &impl);
      }
    }

    for (const ast::FunctionDecl* function : syntax.members.functions) {
      DeclareFunction(*impl.module, *function, &impl);
    }
    for (const ast::GlobalDecl* constant : syntax.members.constants) {
      Global& global = NewGlobal(*impl.module, *constant);
      global.impl = &impl;
      context_.associated_constants[global.name].push_back(&global);
    }
    if (!impl.trait) return;
    for (const ast::FunctionDecl* method :
         impl.trait->syntax->members.functions) {
      bool is_overridden = llvm::any_of(
          syntax.members.functions, [&](const ast::FunctionDecl* own) {
            return own->name.text == method->name.text &&
                   own->params.size() == method->params.size();
          });
      if (method->body && !is_overridden) {
        DeclareFunction(*impl.module, *method, &impl).is_inherited = true;
      }
    }
  }

  Context& context_;
  Program& program_;
};

}  // namespace

void DeclareAll(Context& context) { Declarer(context).Run(); }

std::vector<GenericParam> DeclareGenerics(Context& context,
                                          const ast::Generics& generics,
                                          std::vector<GenericParam> outer) {
  std::vector<GenericParam> params = std::move(outer);
  auto find = [&](const ast::Name& name) {
    return llvm::find_if(params, [&](const GenericParam& param) {
      return param.name.text == name.text;
    });
  };
  for (const ast::TypeParam& param : generics.params) {
    if (find(param.name) != params.end()) {
      context.Error(param.name.span,
                    "the type parameter `{0}` is declared twice",
                    param.name.text);
    }
    params.push_back({.name = param.name});
    llvm::append_range(params.back().bounds,
                       llvm::make_pointer_range(param.bounds));
  }
  for (const ast::TypeParam& clause : generics.where) {
    auto param = find(clause.name);
    if (param == params.end()) {
      context.Error(clause.name.span, "`{0}` is not a type parameter here",
                    clause.name.text);
      continue;
    }
    llvm::append_range(param->bounds, llvm::make_pointer_range(clause.bounds));
  }
  return params;
}

}  // namespace refract::check
