#include "toolchain/check/resolve_type.h"

#include <optional>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/base/limits.h"
#include "toolchain/check/constants.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/members.h"
#include "toolchain/check/plain_data.h"
#include "toolchain/check/traits.h"

namespace refract::check {
namespace {

bool IsBuiltinConstructor(llvm::StringRef name) {
  return llvm::is_contained<llvm::StringRef>({"Vec", "Slice", "Array", "UInt"},
                                             name);
}

class Resolver {
 public:
  Resolver(Context& context, const TypeScope& scope)
      : context_(context), types_(context.types), scope_(scope) {}

  const Type* Resolve(const ast::Type& syntax) {
    switch (syntax.kind) {
      case ast::TypeKind::kNamed:
        return ResolveNamed(llvm::cast<ast::NamedType>(syntax));
      case ast::TypeKind::kOptional: {
        const Type* value =
            Resolve(*llvm::cast<ast::OptionalType>(syntax).value);
        if (value->IsArrayOrView() || value->Is(TypeKind::kDyn) ||
            value->Is(TypeKind::kVoid)) {
          return Fail(syntax.span, "`{0}` cannot be optional", value);
        }
        return types_.Optional(value);
      }
      case ast::TypeKind::kView:
        return types_.Container(
            TypeKind::kView,
            Resolve(*llvm::cast<ast::ViewType>(syntax).element));
      case ast::TypeKind::kTuple:
        return TupleOf(context_, scope_,
                       ResolveAll(llvm::cast<ast::TupleType>(syntax).elements),
                       syntax.span);
      case ast::TypeKind::kDyn:
        return Fail(syntax.span,
                    "`dyn` is borrowed, so it can only be a parameter's type");
      case ast::TypeKind::kImpl:
        for (const TypeScope::Binding& binding : scope_.bindings) {
          if (binding.param->anonymous == &syntax) return binding.type;
        }
        return Fail(syntax.span,
                    "`impl` can only be the type of a function's parameter or "
                    "result");
      case ast::TypeKind::kValue:
        return Fail(syntax.span, "expected a type, found a value");
    }
    llvm_unreachable("unknown kind of type syntax");
  }

 private:
  template <typename... Args>
  const Type* Fail(Span span, const char* format, const Args&... args) {
    context_.Error(span, format, args...);
    return types_.Error();
  }

  TypeList ResolveAll(ast::List<const ast::Type*> list) {
    TypeList resolved;
    for (const ast::Type* syntax : list) resolved.push_back(Resolve(*syntax));
    return resolved;
  }

  const Type* ResolveNamed(const ast::NamedType& syntax) {
    const ast::Name& first = syntax.path.front();
    if (const Type* bound = FindTypeParam(scope_, first.text)) {
      if (!syntax.args.empty()) {
        return Fail(syntax.span, "`{0}` takes no type arguments", first.text);
      }
      return ResolveMembers(bound, syntax.path.drop_front());
    }
    if (syntax.path.size() == 1 && IsBuiltinTypeName(context_, first.text)) {
      return ResolveBuiltin(syntax);
    }

    ast::List<ast::Name> rest = syntax.path;
    const TypeDecl* decl = FindDecl(rest);
    if (!decl) return ReportUnknownType(syntax);
    for (; !rest.empty() && FindNested(*decl, rest[0].text);
         rest = rest.drop_front()) {
      decl = FindNested(*decl, rest[0].text);
    }
    if (decl->IsCodeset()) {
      return Fail(syntax.span,
                  "`{0}` is a codeset, a group of constants, and not a type",
                  decl->name);
    }
    return ResolveMembers(ApplyType(context_, scope_, *decl,
                                    ResolveAll(syntax.args), syntax.span),
                          rest);
  }

  /// The declaration that `path` starts with, which is dropped from it.
  const TypeDecl* FindDecl(ast::List<ast::Name>& path) {
    const Module& from = *scope_.module;
    for (const TypeDecl* owner = scope_.owner; owner; owner = owner->owner) {
      if (const TypeDecl* nested = FindNested(*owner, path[0].text)) {
        path = path.drop_front();
        return nested;
      }
    }
    for (size_t length = 0; length < path.size(); ++length) {
      Qualifier qualifier;
      if (length > 0) {
        qualifier = FindQualifier(context_, from, path.take_front(length));
        if (qualifier.empty()) continue;
      }
      if (const TypeDecl* decl = Lookup(context_, context_.type_names, from,
                                        path[length], qualifier)) {
        path = path.drop_front(length + 1);
        return decl;
      }
    }
    if (path[0].text != "Task") return nullptr;
    path = path.drop_front();
    return *llvm::find_if(Declarations(context_.type_names, "Future"),
                          [](const TypeDecl* decl) { return decl->is_handle; });
  }

  /// Follows `.Inner` and `.Item` from `type`.
  const Type* ResolveMembers(const Type* type, ast::List<ast::Name> names) {
    for (const ast::Name& name : names) {
      if (type->IsError()) break;
      const TypeDecl* nested =
          type->decl ? FindNested(*type->decl, name.text) : nullptr;
      type = nested ? ApplyType(context_, scope_, *nested, {}, name.span)
                    : ResolveAssociatedType(context_, scope_, type, name);
    }
    return type;
  }

  const Type* ResolveBuiltin(const ast::NamedType& syntax) {
    llvm::StringRef name = syntax.path[0].text;
    ast::List<const ast::Type*> args = syntax.args;
    if (const Type* type = types_.FindBuiltin(name); type && args.empty()) {
      return type;
    }
    if ((name == "Int" || name == "UInt") && args.size() == 1) {
      auto bits = ResolveCount(*args[0], "a width", limits::kIntegerBits);
      return bits ? types_.Integer(*bits, name == "Int") : types_.Error();
    }
    if ((name == "Vec" || name == "Slice") && args.size() == 1) {
      const Type* element = Resolve(*args[0]);
      if (!CheckStorable(context_, element, args[0]->span, "a type argument")) {
        return types_.Error();
      }
      return types_.Container(name == "Vec" ? TypeKind::kVec : TypeKind::kSlice,
                              element);
    }
    if (name == "Array" && (args.size() == 1 || args.size() == 2)) {
      return ResolveArray(syntax);
    }
    if (name == "Ptr" && args.size() == 1) return ResolvePointer(syntax);
    if (!IsBuiltinConstructor(name) && name != "Int" && name != "Ptr") {
      return Fail(syntax.span, "`{0}` takes no type arguments", name);
    }
    return Fail(syntax.span, "this type is written `{0}<{1}>`", name,
                name == "Array"         ? "T, N"
                : name.ends_with("Int") ? "N"
                                        : "T");
  }

  const Type* ResolvePointer(const ast::NamedType& syntax) {
    const Type* pointee = Resolve(*syntax.args[0]);
    Span span = syntax.args[0]->span;
    // A pattern is resolved again, with its types, for each instance.
    if (!scope_.is_pattern) {
      if (scope_.owner) {
        context_.field_pointees.emplace_back(pointee, span);
      } else if (!CheckPlainData(context_, pointee, span)) {
        return types_.Error();
      }
    }
    return types_.Pointer(pointee,
                          (syntax.pointer_mut ? kPointerMut : 0) |
                              (syntax.pointer_volatile ? kPointerVolatile : 0));
  }

  const Type* ResolveArray(const ast::NamedType& syntax) {
    const Type* element = Resolve(*syntax.args[0]);
    if (syntax.args.size() == 1) {
      return types_.Container(TypeKind::kView, element);
    }
    auto length =
        ResolveCount(*syntax.args[1], "an array's length", limits::kValueBytes);
    if (!length) return types_.Error();
    if (BytesInPlace(element) * *length > limits::kValueBytes) {
      return Fail(syntax.span, "this array is over the limit of {0} MiB",
                  limits::kValueBytes >> 20);
    }
    return types_.Array(element, *length);
  }

  /// The `N` of a built-in type, from 1 to `most`.
  std::optional<uint32_t> ResolveCount(const ast::Type& syntax,
                                       llvm::StringRef what, uint64_t most) {
    const auto* value = llvm::dyn_cast<ast::ValueType>(&syntax);
    if (!value) {
      Fail(syntax.span, "{0} must be a constant, not a type", what);
      return std::nullopt;
    }
    std::optional<llvm::APInt> count =
        EvaluateInteger(context_, scope_, *value->value, what);
    if (!count) return std::nullopt;
    if (!count->isStrictlyPositive() || count->ugt(most)) {
      Fail(syntax.span, "{0} must be from 1 to {1}", what, most);
      return std::nullopt;
    }
    return count->getZExtValue();
  }

  const Type* ReportUnknownType(const ast::NamedType& syntax) {
    const ast::Name& name = syntax.path.back();
    const Module& from = *scope_.module;
    if (name.text == "Self") {
      return Fail(name.span, "`Self` is only known in a trait or an `impl`");
    }
    if (name.text == "List") {
      return Fail(name.span, "`List<T>` is now called `Vec<T>`");
    }
    if (HasVisible(context_.trait_names, from, name.text)) {
      context_.Error(name.span, "`{0}` is a trait, not a type", name.text)
          .Note({}, "a parameter may have the type `impl {0}` or `dyn {0}`",
                name.text);
      return types_.Error();
    }
    if (HasVisible(context_.typelist_names, from, name.text)) {
      return Fail(name.span, "`{0}` is a typelist, not a type", name.text);
    }
    ReportUnknown(context_, "type", name, [&] {
      std::vector<llvm::StringRef> known = types_.BuiltinNames();
      known.insert(known.end(), {"Vec", "Slice", "Array"});
      AddVisibleNames(context_.type_names, from, known);
      return known;
    });
    return types_.Error();
  }

  Context& context_;
  TypeStore& types_;
  const TypeScope& scope_;
};

}  // namespace

TypeScope BindScope(const Module& module, llvm::ArrayRef<GenericParam> params,
                    llvm::ArrayRef<const Type*> args) {
  TypeScope scope = {.module = &module};
  for (auto [param, arg] : llvm::zip(params, args)) {
    scope.bindings.push_back({&param, arg});
    scope.is_pattern |= arg->is_pattern;
  }
  return scope;
}

TypeList ParamPatterns(Context& context, size_t count) {
  TypeList patterns;
  for (uint32_t i = 0; i < count; ++i) {
    patterns.push_back(context.types.Param(i));
  }
  return patterns;
}

TypeScope PatternScope(Context& context, const Module& module,
                       llvm::ArrayRef<GenericParam> params) {
  TypeScope scope =
      BindScope(module, params, ParamPatterns(context, params.size()));
  scope.is_pattern = true;
  return scope;
}

TypeScope ImplScope(Context& context, const Impl& impl,
                    llvm::ArrayRef<const Type*> args) {
  TypeScope scope = BindScope(*impl.module, impl.params, args);
  scope.self = context.types.Substitute(impl.target, args);
  scope.impl = &impl;
  scope.impl_args = TypeList(args.take_front(impl.params.size()));
  return scope;
}

const Type* FindTypeParam(const TypeScope& scope, llvm::StringRef name) {
  if (name == "Self") return scope.self;
  for (const TypeScope::Binding& binding : llvm::reverse(scope.bindings)) {
    if (binding.param->name.text == name) return binding.type;
  }
  return nullptr;
}

bool IsBuiltinTypeName(const Context& context, llvm::StringRef name) {
  return context.types.FindBuiltin(name) || IsBuiltinConstructor(name);
}

const Type* ResolveType(Context& context, const TypeScope& scope,
                        const ast::Type& syntax) {
  return Resolver(context, scope).Resolve(syntax);
}

const Type* ResolveParamType(Context& context, const TypeScope& scope,
                             const ast::Param& param) {
  if (!param.type) {
    if (scope.self) return scope.self;
    context.Error(param.name.span, "`self` needs a type outside an `impl`");
    return context.types.Error();
  }
  if (const auto* dyn = llvm::dyn_cast<ast::DynType>(param.type)) {
    return ResolveDyn(context, scope, *dyn);
  }
  const Type* type = ResolveType(context, scope, *param.type);
  if (param.mode == ast::ParamMode::kInout && type->IsValueArray()) {
    context
        .Error(param.type->span,
               "an `inout` array is a view of the caller's, and has no length")
        .Note({}, "write `[{0}]`", NameOf(type->element()));
    return context.types.Error();
  }
  return type;
}

const Type* ApplyType(Context& context, const TypeScope& scope,
                      const TypeDecl& decl, llvm::ArrayRef<const Type*> args,
                      Span span) {
  if (args.size() != decl.params.size()) {
    context.Error(span, "`{0}` takes {1} type argument{2}, found {3}",
                  decl.full_name, decl.params.size(),
                  decl.params.size() == 1 ? "" : "s", args.size());
    return context.types.Error();
  }
  for (const Type* arg : args) {
    if (!CheckStorable(context, arg, span, "a type argument")) {
      return context.types.Error();
    }
  }
  const Type* type = context.types.Named(decl, args);
  if (args.empty() || type->IsError() || type->is_pattern) return type;
  if (IsTooLarge(type) || decl.instance_count > limits::kInstances) {
    // Inside a generic function, it is that function's recursion that grows.
    const Instance* current = context.current;
    const Entity* culprit = &decl;
    if (current && current->caller) culprit = current->function;
    context
        .Error(culprit->module->is_library ? span : culprit->span,
               "the type arguments of `{0}` grow without end", culprit->name)
        .Note({}, "they may nest {0} deep, in at most {1} instances",
              limits::kGenericDepth, limits::kInstances);
    return context.types.Error();
  }
  if (scope.is_pattern) return type;
  if (auto unmet = FindUnmetBound(
          context, BindScope(*decl.module, decl.params, args), decl.params)) {
    ReportUnmetBound(context, span, *unmet);
    return context.types.Error();
  }
  return type;
}

const Type* TupleOf(Context& context, const TypeScope& scope,
                    llvm::ArrayRef<const Type*> elements, Span span) {
  if (elements.size() < 2 || elements.size() > 4) {
    context
        .Error(span, "a tuple has two to four elements, found {0}",
               elements.size())
        .Note({}, "use a struct for more");
    return context.types.Error();
  }
  return ApplyType(context, scope,
                   LibraryEntity(context.type_names,
                                 "Tuple" + std::to_string(elements.size())),
                   elements, span);
}

bool IsFrameBound(const Type* type) {
  switch (type->kind) {
    case TypeKind::kView:
    case TypeKind::kDyn:
      return true;
    case TypeKind::kArray:
    case TypeKind::kOptional:
      return IsFrameBound(type->element());
    case TypeKind::kClosure:
      return llvm::any_of(type->members.fields, [](const Field& field) {
        return IsFrameBound(field.type);
      });
    default:
      return false;
  }
}

bool CheckStorable(Context& context, const Type* type, Span span,
                   llvm::StringRef role) {
  if (type->Is(TypeKind::kVoid)) {
    context.Error(span, "{0} needs a value, and this gives none", role);
    return false;
  }
  if (!IsFrameBound(type)) return true;
  Diagnostic& error = context.Error(
      span, "`{0}` borrows from its caller, so it cannot be {1}", type, role);
  if (type->Is(TypeKind::kView)) {
    error.Note({}, "use `Vec<{0}>`, or `Array<{0}, N>` with a length",
               NameOf(type->element()));
  }
  return false;
}

bool IsTooLarge(const Type* type) {
  // A type that doubles at each step is huge long before it is deep.
  return type->depth > limits::kGenericDepth ||
         type->weight > limits::kGenericDepth * limits::kGenericDepth;
}

}  // namespace refract::check
