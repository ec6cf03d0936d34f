#include "toolchain/check/body/paths.h"

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/resolve_type.h"

namespace refract::check {
namespace {

/// No path is longer, so a long chain of fields is not walked again and again.
constexpr size_t kLongestPath = 64;

struct Segment {
  ast::Name name;
  ast::List<const ast::Type*> type_args;
  bool pointer_mut = false;
  bool pointer_volatile = false;
};

using Segments = llvm::SmallVector<Segment, 4>;

/// The names of a chain of members over a name, or none for anything else.
Segments SegmentsOf(const ast::Expr& syntax) {
  Segments segments;
  const ast::Expr* rest = &syntax;
  while (const auto* member = llvm::dyn_cast<ast::MemberExpr>(rest)) {
    if (segments.size() == kLongestPath) return {};
    segments.push_back({member->name, member->type_args});
    rest = member->base;
  }
  const auto* root = llvm::dyn_cast<ast::NameExpr>(rest);
  if (!root) return {};
  segments.push_back({{root->name, root->span},
                      root->type_args,
                      root->pointer_mut,
                      root->pointer_volatile});
  std::ranges::reverse(segments);
  return segments;
}

Path PathOf(const Type* type) { return {.type = type, .decl = type->decl}; }

Path BuiltinPath(Body& body, const Segment& segment) {
  if (segment.name.text == "Vec" && segment.type_args.empty()) {
    return {.is_open_vec = true};
  }
  ast::NamedType syntax;
  syntax.span = segment.name.span;
  syntax.path = segment.name;
  syntax.args = segment.type_args;
  syntax.pointer_mut = segment.pointer_mut;
  syntax.pointer_volatile = segment.pointer_volatile;
  return PathOf(ResolveType(body.context, body.scope, syntax));
}

Path DeclPath(Body& body, const TypeDecl& decl, const Segment& segment) {
  if (segment.type_args.empty() && !decl.params.empty()) return {.decl = &decl};
  return PathOf(ApplyType(body.context, body.scope, decl,
                          ResolveTypeArgs(body, segment.type_args),
                          segment.name.span));
}

/// The type or trait that one segment names, behind `qualifier`.
std::optional<Path> FindNamed(Body& body, const Segment& segment,
                              const Qualifier& qualifier) {
  Context& context = body.context;
  const Module& from = body.module();
  llvm::StringRef name = segment.name.text;
  if (qualifier.empty()) {
    if (const Type* type = FindTypeParam(body.scope, name)) return PathOf(type);
    if (IsBuiltinTypeName(context, name)) return BuiltinPath(body, segment);
  }
  // A hidden type is looked up only to be reported, so anything visible wins.
  bool is_other = qualifier.empty() &&
                  !HasVisible(context.type_names, from, name) &&
                  HasVisible(context.trait_names, from, name);
  if (const TypeDecl* decl = is_other ? nullptr
                                      : Lookup(context, context.type_names,
                                               from, segment.name, qualifier)) {
    return DeclPath(body, *decl, segment);
  }
  if (const Trait* trait =
          Lookup(context, context.trait_names, from, segment.name, qualifier)) {
    return Path{.trait = trait};
  }
  return std::nullopt;
}

/// Follows the `.Inner` and `.Item` in `rest` from a type.
std::optional<Path> FollowTypes(Body& body, Path path,
                                llvm::ArrayRef<Segment> rest) {
  for (const Segment& segment : rest) {
    if (path.IsError()) break;
    const TypeDecl* nested =
        path.decl ? FindNested(*path.decl, segment.name.text) : nullptr;
    if (!nested) return std::nullopt;
    path = DeclPath(body, *nested, segment);
  }
  return path;
}

/// Whether the first word of a path is a global rather than a type or module.
bool IsGlobal(Body& body, llvm::StringRef name) {
  const Module& from = body.module();
  return HasVisible(body.context.global_names, from, name) &&
         !HasVisible(body.context.type_names, from, name) &&
         !FindTypeParam(body.scope, name) &&
         !from.qualifiers.contains(name.str());
}

}  // namespace

std::string Path::Name() const {
  if (type) return NameOf(type);
  if (decl) return decl->full_name;
  if (is_open_vec) return "Vec";
  return trait ? trait->name.str() : modules.front()->path;
}

std::optional<Path> ResolvePath(Body& body, const ast::Expr& syntax) {
  Segments segments = SegmentsOf(syntax);
  if (segments.empty() || body.Find(segments[0].name.text) ||
      IsGlobal(body, segments[0].name.text)) {
    return std::nullopt;
  }
  llvm::SmallVector<ast::Name, 4> words;
  Qualifier qualifier;
  for (auto [position, segment] : llvm::enumerate(segments)) {
    if (position == 0 || !qualifier.empty()) {
      if (std::optional<Path> path = FindNamed(body, segment, qualifier)) {
        return FollowTypes(body, *path,
                           llvm::ArrayRef(segments).drop_front(position + 1));
      }
    }
    words.push_back(segment.name);
    qualifier = FindQualifier(body.context, body.module(), words);
  }
  if (qualifier.empty()) return std::nullopt;
  return Path{.modules = qualifier};
}

bool IsImplOf(const Impl& impl, const Path& path) {
  if (path.type) {
    TypeList args(impl.params.size(), nullptr);
    return Unify(impl.target, path.type, args);
  }
  return path.decl ? impl.target->decl == path.decl
                   : impl.target->Is(TypeKind::kVec);
}

TypeList ResolveTypeArgs(Body& body, ast::List<const ast::Type*> syntax) {
  TypeList types;
  for (const ast::Type* arg : syntax) {
    types.push_back(ResolveType(body.context, body.scope, *arg));
  }
  return types;
}

}  // namespace refract::check
