#include "toolchain/check/instances.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "toolchain/base/limits.h"
#include "toolchain/check/body/check_function.h"
#include "toolchain/check/declare.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/resolve_type.h"
#include "toolchain/check/traits.h"

namespace refract::check {
namespace {

/// Calls `visit` for `syntax` and for each type written inside it.
void ForEachType(const ast::Type* syntax,
                 llvm::function_ref<void(const ast::Type&)> visit) {
  if (!syntax) return;
  visit(*syntax);
  ast::List<const ast::Type*> parts;
  if (const auto* named = llvm::dyn_cast<ast::NamedType>(syntax)) {
    parts = named->args;
  } else if (const auto* tuple = llvm::dyn_cast<ast::TupleType>(syntax)) {
    parts = tuple->elements;
  } else if (const auto* optional = llvm::dyn_cast<ast::OptionalType>(syntax)) {
    parts = optional->value;
  } else if (const auto* view = llvm::dyn_cast<ast::ViewType>(syntax)) {
    parts = view->element;
  }
  for (const ast::Type* part : parts) ForEachType(part, visit);
}

bool FixedParamsMention(const ast::FunctionDecl& syntax, llvm::StringRef name) {
  bool found = false;
  for (const ast::Param& param : syntax.params) {
    if (param.is_pack) continue;
    ForEachType(param.type, [&](const ast::Type& type) {
      const auto* named = llvm::dyn_cast<ast::NamedType>(&type);
      found |= named && named->path[0].text == name;
    });
  }
  return found;
}

const Module& HomeOf(const Function& function) {
  return function.is_inherited ? *function.trait()->module : *function.module;
}

size_t ImplParamCount(const Function& function) {
  return function.impl ? function.impl->params.size() : 0;
}

/// Decides what a pack accepts. A type parameter that only the pack mentions
/// stands for each argument's own type, so it leaves `signature.params`.
PackParam DeclarePack(Context& context, const Function& function,
                      Signature& signature, const ast::Param& syntax) {
  PackParam pack = {.syntax = &syntax};
  const Module& home = HomeOf(function);
  if (const auto* any = llvm::dyn_cast<ast::ImplType>(syntax.type)) {
    llvm::append_range(pack.bounds, llvm::make_pointer_range(any->bounds));
    return pack;
  }
  const auto* named = llvm::dyn_cast<ast::NamedType>(syntax.type);
  llvm::StringRef name = named ? named->path.back().text : "";
  auto param = llvm::find_if(signature.params, [&](const GenericParam& each) {
    return named && each.name.text == name;
  });
  if (param != signature.params.end()) {
    if (std::cmp_less(param - signature.params.begin(),
                      ImplParamCount(function)) ||
        FixedParamsMention(*function.syntax, name)) {
      pack.type = context.types.Projection();
      return pack;
    }
    pack.bounds.append(param->bounds);
  } else if (named && !HasVisible(context.type_names, home, name) &&
             (!Declarations(context.typelist_names, name).empty() ||
              HasVisible(context.trait_names, home, name))) {
    pack.bounds.push_back(&signature.made_bounds.emplace_back(ast::Bound{
        .span = named->span, .path = named->path, .args = named->args}));
  } else {
    pack.type = context.types.Projection();
  }
  for (const ast::Bound* bound : pack.bounds) {
    const Typelist* list = FindTypelist(context, home, *bound);
    if (list && list->syntax->is_sequence) pack.sequence = list;
  }
  return pack;
}

void DeclareParams(Context& context, const Function& function,
                   Signature& signature) {
  const ast::FunctionDecl& syntax = *function.syntax;
  std::vector<GenericParam> outer;
  if (function.impl) outer = function.impl->params;
  for (GenericParam& param : outer) {
    // The impl checks its own bounds, and a trait's code cannot name them.
    param.bounds.clear();
    if (function.is_inherited) param.name = {};
  }
  signature.params =
      DeclareGenerics(context, syntax.generics, std::move(outer));

  for (const ast::Param& param : syntax.params) {
    if (param.is_pack) {
      signature.packs.push_back(
          DeclarePack(context, function, signature, param));
      continue;
    }
    ForEachType(param.type, [&](const ast::Type& type) {
      if (const auto* any = llvm::dyn_cast<ast::ImplType>(&type)) {
        signature.params.push_back({.anonymous = any});
        llvm::append_range(signature.params.back().bounds,
                           llvm::make_pointer_range(any->bounds));
      }
    });
  }
  for (const PackParam& pack : signature.packs) {
    const auto* named = llvm::dyn_cast<ast::NamedType>(pack.syntax->type);
    if (pack.type || !named) continue;
    llvm::erase_if(signature.params, [&](const GenericParam& param) {
      return param.name.text == named->path.back().text;
    });
  }
}

bool HasOnlyBuiltinTypes(Context& context, const Typelist::Entry& entry) {
  if (entry.trait) return entry.trait->type_class != TypeClass::kNone;
  return !entry.set ||
         llvm::all_of(EntriesOf(context, *entry.set), [&](const auto& inner) {
           return HasOnlyBuiltinTypes(context, inner);
         });
}

bool IsFamily(Context& context, const Function& function,
              const Signature& signature) {
  if (!function.module->is_library || signature.params.empty()) return false;
  auto is_closed = [&](const ast::Bound* bound) {
    if (bound->result) return false;
    if (const Typelist* list =
            FindTypelist(context, HomeOf(function), *bound)) {
      return HasOnlyBuiltinTypes(context, {.set = list});
    }
    return bound->path.back().text.starts_with("__builtin_");
  };
  return llvm::all_of(llvm::enumerate(signature.params), [&](auto each) {
    return llvm::any_of(each.value().bounds, is_closed) ||
           (each.index() < ImplParamCount(function) &&
            llvm::any_of(function.impl->params[each.index()].bounds,
                         is_closed));
  });
}

std::string ListTypes(llvm::ArrayRef<const Type*> types,
                      std::string (*name_of)(const Type*)) {
  return llvm::join(llvm::map_range(types, name_of), ", ");
}

void NameInstance(Instance& instance, const InstanceArgs& args) {
  const Function& function = *instance.function;
  llvm::ArrayRef<const Type*> own =
      llvm::ArrayRef(args.types).drop_front(ImplParamCount(function));
  const Type* self = function.impl ? instance.scope.self : nullptr;
  instance.name = (self ? NameOf(self) + "." : "") + function.name.str() +
                  (own.empty() ? "" : "<" + ListTypes(own, NameOf) + ">");
  if (instance.kind == InstanceKind::kForeign) {
    instance.symbol = function.name;
    return;
  }
  TypeList params;
  for (const Variable* param : instance.params) params.push_back(param->type);
  instance.symbol = llvm::formatv(
      "{0}.{1}{2}{3}{4}({5})",
      function.block ? function.block->symbol_prefix : function.module->path,
      self ? UniqueNameOf(self) + "." : "",
      function.trait() ? function.trait()->name.str() + "." : "", function.name,
      own.empty() ? "" : "<" + ListTypes(own, UniqueNameOf) + ">",
      ListTypes(params, UniqueNameOf));
}

InstanceKind KindOf(Context& context, const Function& function) {
  if (function.syntax->is_extern) return InstanceKind::kForeign;
  if (function.module->code == Code::kOwn || function.block ||
      function.syntax->markers.is_test || IsTemplate(context, function) ||
      llvm::isa_and_present<ast::ImplType>(function.syntax->result)) {
    return InstanceKind::kDefined;
  }
  return function.module->code == Code::kPrebuilt ? InstanceKind::kImported
                                                  : InstanceKind::kLibrary;
}

/// The program's call that a `tracked` function answers for, if there is one.
Span TrackedCall(const Context& context, const Function& function, Span call) {
  const Instance* caller = context.current;
  if (!function.syntax->markers.is_tracked || !caller) return {};
  return caller->tracked_call.IsValid() || caller->scope.module->is_library
             ? caller->tracked_call
             : call;
}

bool WithinLimits(Context& context, const Function& function,
                  const InstanceArgs& args, Span call) {
  Span span = function.module->is_library ? call : function.span;
  if (args.pack_types.size() > limits::kPackArguments) {
    bool is_recursive =
        context.current && context.current->function == &function;
    context.Error(is_recursive ? span : call,
                  "`{0}` is called with over {1} pack arguments, the limit",
                  function.name, limits::kPackArguments);
    return false;
  }
  if (function.instance_count >= limits::kInstances ||
      llvm::any_of(args.types, IsTooLarge) ||
      llvm::any_of(args.pack_types, IsTooLarge)) {
    // Every later instance fails too, which ends the other branches.
    function.instance_count = limits::kInstances;
    context
        .Error(span, "the type arguments of `{0}` grow without end",
               function.name)
        .Note({}, "they may nest {0} deep, in at most {1} instances",
              limits::kGenericDepth, limits::kInstances);
    return false;
  }
  return true;
}

void ResolveInstanceTypes(Context& context, Instance& instance,
                          const InstanceArgs& args) {
  const ast::FunctionDecl& syntax = *instance.function->syntax;
  llvm::ArrayRef<const Type*> pack_types = args.pack_types;
  const uint32_t* pack_size = args.pack_sizes.begin();
  for (const ast::Param& param : syntax.params) {
    if (!param.is_pack) {
      instance.params.push_back(
          NewParam(context, instance, param,
                   ResolveParamType(context, instance.scope, param)));
      continue;
    }
    for (const Type* type : pack_types.take_front(*pack_size)) {
      instance.params.push_back(NewParam(context, instance, param, type));
    }
    pack_types = pack_types.drop_front(*pack_size++);
  }
  if (!syntax.result) {
    instance.result = context.types.Void();
  } else if (!llvm::isa<ast::ImplType>(syntax.result)) {
    instance.result = ResolveType(context, instance.scope, *syntax.result);
  }
}

}  // namespace

const Signature& SignatureOf(Context& context, const Function& function) {
  if (function.signature) return *function.signature;
  Signature& signature = function.signature.emplace();
  // An array's length may call this very function. It then sees a signature
  // that takes nothing and has failed.
  signature.result = context.types.Error();
  DeclareParams(context, function, signature);

  const ast::FunctionDecl& syntax = *function.syntax;
  TypeScope scope = FunctionScope(
      context, function, ParamPatterns(context, signature.params.size()));
  scope.is_pattern = true;
  TypeList fixed;
  for (const ast::Param& param : syntax.params) {
    if (!param.is_pack)
      fixed.push_back(ResolveParamType(context, scope, param));
  }
  for (PackParam& pack : signature.packs) {
    if (pack.type) pack.type = ResolveParamType(context, scope, *pack.syntax);
  }
  for (auto [position, param] : llvm::enumerate(signature.params)) {
    for (const ast::Bound* bound : param.bounds) {
      if (!bound->result) continue;
      signature.closure_results.emplace_back(
          position, ResolveType(context, scope, *bound->result));
    }
  }
  if (!syntax.result) {
    signature.result = context.types.Void();
  } else if (llvm::isa<ast::ImplType>(syntax.result)) {
    signature.result = context.types.Projection();
  } else {
    signature.result = ResolveType(context, scope, *syntax.result);
  }
  signature.fixed = std::move(fixed);
  signature.is_family = IsFamily(context, function, signature);
  return signature;
}

bool IsTemplate(Context& context, const Function& function) {
  const Signature& signature = SignatureOf(context, function);
  return !signature.params.empty() || !signature.packs.empty();
}

TypeScope FunctionScope(Context& context, const Function& function,
                        llvm::ArrayRef<const Type*> args) {
  TypeScope scope = {.module = &HomeOf(function)};
  if (function.block) scope = function.block->scope;
  if (const Impl* impl = function.impl) {
    TypeScope outer = ImplScope(context, *impl, args);
    if (function.is_inherited) {
      TypeList trait_args;
      for (const Type* pattern : impl->trait_args) {
        trait_args.push_back(context.types.Substitute(pattern, args));
      }
      scope = TraitScope(*impl->trait, trait_args, outer.self);
    }
    scope.self = outer.self;
    scope.impl = impl;
    scope.impl_args = outer.impl_args;
  }
  TypeScope own =
      BindScope(*scope.module, SignatureOf(context, function).params, args);
  scope.bindings.append(own.bindings);
  scope.is_pattern |= own.is_pattern;
  return scope;
}

std::optional<UnmetBound> FindUnmetBound(Context& context,
                                         const Function& function,
                                         llvm::ArrayRef<const Type*> args) {
  if (args.empty()) return std::nullopt;
  if (const Impl* impl = function.impl) {
    if (auto unmet = FindUnmetBound(context, ImplScope(context, *impl, args),
                                    impl->params)) {
      return unmet;
    }
  }
  return FindUnmetBound(context, FunctionScope(context, function, args),
                        SignatureOf(context, function).params);
}

Instance* Instantiate(Context& context, const Function& function,
                      const InstanceArgs& args, Span call) {
  Span tracked = TrackedCall(context, function, call);
  Span site = function.module->is_library ? tracked : Span();
  Context::InstanceKey key = {&function, args.types, args.pack_sizes,
                              tracked.file, tracked.begin};
  std::get<1>(key).append(args.pack_types);
  Instance* instance = nullptr;
  if (auto it = context.instances.find(key); it != context.instances.end()) {
    instance = it->second;
  } else {
    if (!site.IsValid() && !WithinLimits(context, function, args, call))
      return nullptr;
    if (!tracked.IsValid()) ++function.instance_count;
    instance = &context.program.instances.emplace_back();
    context.instances[key] = instance;
    instance->function = &function;
    instance->kind =
        tracked.IsValid() ? InstanceKind::kDefined : KindOf(context, function);
    instance->tracked_call = tracked;
    instance->site = site;
    instance->span = site.IsValid() ? site : function.span;
    instance->markers = function.syntax->markers;
    instance->scope = FunctionScope(context, function, args.types);
    instance->pack_sizes = args.pack_sizes;
    if (IsTemplate(context, function)) {
      instance->caller = context.current;
      instance->call_span = call;
    } else if (function.block) {
      instance->caller = function.block->enclosing->caller;
      instance->call_span = function.block->enclosing->call_span;
    }
    instance->name = function.name;
    llvm::SaveAndRestore<const Instance*> current(context.current, instance);
    ResolveInstanceTypes(context, *instance, args);
    NameInstance(*instance, args);
    if (tracked.IsValid() || function.syntax->markers.is_test) {
      instance->symbol += "." + std::to_string(context.instances.size());
    }
  }
  if (!instance->result) CheckFunctionBody(context, *instance);
  if (!instance->result) {
    context.Error(call,
                  "the result type of `{0}` is not known inside its own body",
                  function.name);
    return nullptr;
  }
  return instance;
}

Variable* NewParam(Context& context, const Instance& instance,
                   const ast::Param& syntax, const Type* type) {
  bool is_plain = syntax.mode == ast::ParamMode::kBorrow;
  return &context.program.variables.emplace_back(Variable{
      .name = syntax.name.text,
      .span = syntax.name.span,
      .type = type,
      .instance = &instance,
      .ownership = syntax.mode == ast::ParamMode::kSink ? Ownership::kOwner
                                                        : Ownership::kBorrowed,
      .mode = syntax.mode,
      .is_param = true,
      .is_changeable = !is_plain,
      .is_read_only = is_plain && type->Is(TypeKind::kSlice)});
}

std::string DescribeSignature(const Context& context,
                              const Function& function) {
  auto text = [&](Span span) {
    return context.tree.sources().Text(span.file).slice(span.begin, span.end);
  };
  std::vector<std::string> params;
  for (const ast::Param& param : function.syntax->params) {
    const ast::Type* type = param.type || !function.impl
                                ? param.type
                                : function.impl->syntax->target;
    params.push_back((param.is_pack ? "..." : "") +
                     (type ? text(type->span).str() : "self"));
  }
  return function.name.str() + "(" + llvm::join(params, ", ") + ")";
}

}  // namespace refract::check
