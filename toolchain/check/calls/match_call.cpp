#include "toolchain/check/calls/match_call.h"

#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/pointers.h"
#include "toolchain/check/lookup.h"
#include "toolchain/check/resolve_type.h"

namespace refract::check {
namespace {

bool HasProjection(const Type* pattern) {
  return pattern->Is(TypeKind::kProjection) ||
         (pattern->is_pattern && llvm::any_of(pattern->args, HasProjection));
}

class Matcher {
 public:
  Matcher(Context& context, const Function& function, const CallSite& site)
      : context_(context),
        function_(function),
        signature_(SignatureOf(context, function)),
        site_(site),
        solved_(signature_.params.size(), nullptr) {}

  Match Run() {
    if (TakeWrittenTypes() && InferFromArguments() && InferFromResult() &&
        WeighFixed(/*projections=*/false) && CheckBounds() &&
        WeighFixed(/*projections=*/true) && TakePacks()) {
      match_.instance_args.types = solved_;
    }
    match_.function = &function_;
    return std::move(match_);
  }

  /// As `Run`, but a pointer to a scalar gives a type parameter that scalar.
  Match RunReadingThrough() {
    reads_through_ = true;
    return Run();
  }

  const Type* Expected(size_t position) {
    if (!TakeWrittenTypes()) return nullptr;
    for (size_t i = 0; i < std::min(position, FixedCount()); ++i) {
      const Argument& arg = site_.args[i];
      if (!arg.value) {
        if (!HasShapeOf(context_, arg, signature_.fixed[i])) return nullptr;
      } else if (!Infer(context_, signature_.fixed[i], arg, solved_) ||
                 (!Fixed(i)->is_pattern && !CostOf(context_, arg, Fixed(i)))) {
        return nullptr;
      }
    }
    if (position < FixedCount()) return Fixed(position);
    const Type* pattern =
        signature_.packs.size() == 1 ? signature_.packs[0].type : nullptr;
    return pattern ? context_.types.Substitute(pattern, solved_)
                   : context_.types.Projection();
  }

 private:
  size_t FixedCount() const { return signature_.fixed.size(); }

  const Type* Fixed(size_t position) {
    return context_.types.Substitute(signature_.fixed[position], solved_);
  }

  bool Miss(Mismatch mismatch) {
    match_.mismatch = std::move(mismatch);
    return false;
  }

  bool MissArgument(size_t position, const Type* expected) {
    return Miss({Mismatch::Kind::kArgument, position, expected, {}});
  }

  bool TakeWrittenTypes() {
    const Impl* impl = function_.impl;
    if (site_.args.size() < FixedCount() ||
        (site_.self && impl && !Unify(impl->target, site_.self, solved_))) {
      return Miss({});
    }
    if (site_.type_args.empty()) return true;
    size_t first = impl ? impl->params.size() : 0;
    size_t count = llvm::count_if(
        llvm::drop_begin(signature_.params, first),
        [](const GenericParam& param) { return !param.anonymous; });
    if (count != site_.type_args.size()) return Miss({.position = count});
    llvm::copy(site_.type_args, solved_.begin() + first);
    return true;
  }

  /// A literal adopts what the other arguments decide, so it comes last.
  bool InferFromArguments() {
    if (solved_.empty()) return true;
    if (!InferFromFixed(/*open=*/false)) return false;
    for (auto [position, result] : signature_.closure_results) {
      const Type* closure = solved_[position];
      if (!closure || !closure->Is(TypeKind::kClosure)) continue;
      const Type* found = closure->members.call->result;
      TypeList attempt = solved_;
      // A result of another shape is left for the bound to report.
      if (!Unify(result, found, attempt)) {
        Unify(result->WithoutOptional(), found, attempt);
      }
      solved_ = attempt;
    }
    return InferFromFixed(/*open=*/true);
  }

  bool InferFromFixed(bool open) {
    for (auto [i, pattern] : llvm::enumerate(signature_.fixed)) {
      const Argument& arg = site_.args[i];
      if (arg.IsOpen() != open) continue;
      if (reads_through_ && arg.value && pattern->Is(TypeKind::kParam)) {
        Unify(pattern, OperandType(arg.value->type), solved_);
      }
      if (!Infer(context_, pattern, arg, solved_)) {
        return MissArgument(i, Fixed(i));
      }
    }
    return true;
  }

  /// What the call's place wants of the function's declared result.
  const Type* ResultHint() const {
    bool is_async = function_.syntax->markers.is_async;
    if (site_.timing == Timing::kNow) return is_async ? site_.hint : nullptr;
    if (!site_.hint || (site_.timing == Timing::kAsDeclared && !is_async)) {
      return site_.hint;
    }
    const Type* future = site_.hint->WithoutOptional();
    return IsLibraryType(future, "Future") ? future->element() : nullptr;
  }

  bool InferFromResult() {
    if (const Type* hint = ResultHint();
        hint && llvm::is_contained(solved_, nullptr)) {
      const Type* result = signature_.result;
      bool is_applied =
          !result->Is(TypeKind::kOptional) && !result->Is(TypeKind::kParam);
      Unify(result, is_applied ? hint->WithoutOptional() : hint, solved_);
    }
    const auto* open = llvm::find(solved_, nullptr);
    if (open == solved_.end()) return true;
    // An argument that does not fit is the likelier cause.
    for (size_t i = 0; i < FixedCount(); ++i) {
      const Type* type = Fixed(i);
      const Argument& arg = site_.args[i];
      if (type->is_pattern ? OwnType(context_, arg) && !HasProjection(type)
                           : !CostOf(context_, arg, type)) {
        return MissArgument(i, type);
      }
    }
    return Miss({.kind = Mismatch::Kind::kUnsolved,
                 .position = static_cast<size_t>(open - solved_.begin())});
  }

  /// A type such as `T.Item` has a meaning only once the bounds hold.
  bool WeighFixed(bool projections) {
    for (auto [i, pattern] : llvm::enumerate(signature_.fixed)) {
      if (HasProjection(pattern) != projections) continue;
      const Type* type =
          projections ? Resolve(function_.syntax->params[i]) : Fixed(i);
      std::optional<unsigned> cost = CostOf(context_, site_.args[i], type);
      if (!cost) return MissArgument(i, type);
      match_.cost += *cost;
    }
    return true;
  }

  const Type* Resolve(const ast::Param& param) {
    return ResolveParamType(context_,
                            FunctionScope(context_, function_, solved_), param);
  }

  bool CheckBounds() {
    std::optional<UnmetBound> unmet =
        FindUnmetBound(context_, function_, solved_);
    return !unmet || Miss({.kind = Mismatch::Kind::kBound, .unmet = *unmet});
  }

  bool TakePacks() {
    if (signature_.packs.empty()) return true;
    TypeScope scope = FunctionScope(context_, function_, solved_);
    size_t next = FixedCount();
    for (const PackParam& pack : signature_.packs) {
      llvm::ArrayRef<Typelist::Entry> group;
      if (pack.sequence) group = EntriesOf(context_, *pack.sequence);
      const Type* uniform = pack.type ? Resolve(*pack.syntax) : nullptr;
      uint32_t count = 0;
      for (; next < site_.args.size(); ++next, ++count) {
        const Argument& arg = site_.args[next];
        const Type* type = nullptr;
        if (uniform) {
          type = CostOf(context_, arg, uniform) ? uniform : nullptr;
        } else if (pack.sequence) {
          type = TypeIn(group[count % group.size()], arg);
        } else {
          type = TypeWithin(scope, pack, arg);
        }
        if (!type) break;
        match_.instance_args.pack_types.push_back(type);
      }
      if (pack.sequence && count % group.size() != 0) {
        return MissArgument(next, nullptr);
      }
      match_.instance_args.pack_sizes.push_back(count);
    }
    const Type* last = signature_.packs.back().type;
    return next == site_.args.size() ||
           MissArgument(
               next, last ? Resolve(*signature_.packs.back().syntax) : nullptr);
  }

  /// The type with which `arg` fits `entry`: its own, or else the first that it
  /// can take if it is open.
  const Type* TypeIn(const Typelist::Entry& entry, const Argument& arg) {
    const Type* own = OwnType(context_, arg);
    if (own && Accepts(context_, entry, own)) return own;
    if (arg.value) return nullptr;
    if (entry.type) {
      return CostOf(context_, arg, entry.type) ? entry.type : nullptr;
    }
    if (!entry.set) return nullptr;
    for (const Typelist::Entry& inner : EntriesOf(context_, *entry.set)) {
      if (const Type* type = TypeIn(inner, arg)) return type;
    }
    return nullptr;
  }

  const Type* TypeWithin(const TypeScope& scope, const PackParam& pack,
                         const Argument& arg) {
    const Type* type = OwnType(context_, arg);
    for (const ast::Bound* bound : pack.bounds) {
      if (const Typelist* set = FindTypelist(context_, *scope.module, *bound)) {
        type = TypeIn({.set = set}, arg);
      }
      if (!type || FindUnmetBound(context_, scope, type, *bound)) {
        return nullptr;
      }
    }
    return type;
  }

  Context& context_;
  const Function& function_;
  const Signature& signature_;
  const CallSite& site_;
  TypeList solved_;
  Match match_;
  bool reads_through_ = false;
};

}  // namespace

bool TakesCount(const Function& function, size_t count) {
  ast::List<ast::Param> params = function.syntax->params;
  size_t fixed = llvm::count_if(
      params, [](const ast::Param& param) { return !param.is_pack; });
  bool takes_more = fixed < params.size() || function.syntax->is_c_variadic;
  return count == fixed || (count > fixed && takes_more);
}

Match MatchCall(Context& context, const Function& function,
                const CallSite& site) {
  if (!TakesCount(function, site.args.size())) {
    return {.function = &function, .mismatch = Mismatch()};
  }
  Match match = Matcher(context, function, site).Run();
  // A family stands for plain overloads, which a pointer may be read for.
  if (match.mismatch && SignatureOf(context, function).is_family &&
      llvm::any_of(site.args, [](const Argument& arg) {
        return arg.value && ScalarPointee(arg.value->type);
      })) {
    Match second = Matcher(context, function, site).RunReadingThrough();
    if (!second.mismatch) return second;
  }
  return match;
}

const Type* ExpectedArgument(Context& context, const Function& function,
                             const CallSite& site, size_t position) {
  if (!TakesCount(function, site.args.size())) return nullptr;
  const Type* pattern = Matcher(context, function, site).Expected(position);
  if (!pattern) return nullptr;
  const Argument& arg = site.args[position];
  return arg.value || HasShapeOf(context, arg, pattern) ? pattern : nullptr;
}

}  // namespace refract::check
