#include "toolchain/check/calls/intrinsics.h"

#include <array>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/places.h"
#include "toolchain/check/calls/apply.h"

namespace refract::check {
namespace {

Expr* Operand(Body& body, CallSite& site, size_t position, const Type* type) {
  return Pass(body, site.args[position], type, ast::ParamMode::kBorrow);
}

Expr* Panic(Body& body, CallSite& site) {
  return body.make.Stop(Operation::kPanic,
                        Operand(body, site, 0, body.types.String()), site.span);
}

Expr* Unreachable(Body& body, CallSite& site) {
  return body.make.Stop(Operation::kEnteredUnreachable,
                        site.args.empty()
                            ? body.make.Text("", site.span)
                            : Operand(body, site, 0, body.types.String()),
                        site.span);
}

/// What an assertion without a message shows. A panic hook gets the condition
/// alone, and standard error its whole line.
llvm::StringRef SourceOf(const Context& context, const CallSite& site) {
  const SourceManager& sources = context.tree.sources();
  Span condition = site.args.front().span;
  return context.target.is_freestanding
             ? sources.Text(condition.file)
                   .slice(condition.begin, condition.end)
             : sources.LineText(site.span).trim();
}

Expr* Assert(Body& body, CallSite& site) {
  Expr* condition = Operand(body, site, 0, body.types.Bool());
  Expr* stop = site.args.size() == 2
                   ? body.make.Stop(Operation::kAssertion,
                                    Operand(body, site, 1, body.types.String()),
                                    site.span)
                   : body.make.Stop(Operation::kBareAssertion,
                                    body.make.Text(SourceOf(body.context, site),
                                                   site.span),
                                    site.span);
  return body.make.If(body.make.Not(condition), stop, nullptr, site.span);
}

Expr* Exit(Body& body, CallSite& site) {
  return body.make.Stop(Operation::kExit,
                        Operand(body, site, 0, body.types.Int()), site.span);
}

Expr* Expect(Body& body, CallSite& site) {
  Expr* optional = ValueOf(body, site.args[0]);
  if (optional->type->IsError()) return optional;
  if (!optional->type->Is(TypeKind::kOptional)) {
    return body.Fail(optional->span, "`expect` takes an optional, found `{0}`",
                     optional->type);
  }
  return body.make.Op(Operation::kExpect, optional->type->element(), optional,
                      site.span);
}

Expr* Drop(Body& body, CallSite& site) {
  Expr* value = ValueOf(body, site.args[0]);
  if (value->type->IsError()) return value;
  if (!value->type->IsMoveOnly()) {
    return body.Fail(value->span,
                     "`{0}` is copied, so there is nothing to `drop`",
                     value->type);
  }
  Statements statements;
  body.Hold(Consume(body, value), statements);
  return body.make.Block(statements, nullptr, site.span);
}

struct Intrinsic {
  llvm::StringLiteral name;
  size_t fewest;
  size_t most;
  Expr* (*call)(Body&, CallSite&);
};

constexpr std::array<Intrinsic, 6> kIntrinsics = {{
    {"panic", 1, 1, Panic},
    {"unreachable", 0, 1, Unreachable},
    {"assert", 1, 2, Assert},
    {"exit", 1, 1, Exit},
    {"expect", 1, 1, Expect},
    {"drop", 1, 1, Drop},
}};

const Intrinsic* FindIntrinsic(llvm::StringRef name) {
  const auto* found = llvm::find_if(
      kIntrinsics, [&](const Intrinsic& each) { return each.name == name; });
  return found == kIntrinsics.end() ? nullptr : found;
}

/// Whether the call means one of `candidates` instead.
bool IsOverridden(Body& body, const Intrinsic& intrinsic,
                  const Candidates& candidates, CallSite& site) {
  bool is_overloaded = intrinsic.call == Expect || intrinsic.call == Drop;
  if (!is_overloaded &&
      llvm::any_of(candidates, [](const Candidate& candidate) {
        return candidate.reach != Reach::kNone && !candidate.function->impl &&
               !candidate.function->module->is_library;
      })) {
    return true;
  }
  if (!AnyInReach(candidates)) return false;
  if (site.args.size() < intrinsic.fewest ||
      site.args.size() > intrinsic.most) {
    return true;
  }
  return CheckArguments(body, candidates, site) &&
         !FindBestMatches(body, candidates, site).empty();
}

}  // namespace

bool IsIntrinsic(llvm::StringRef name) { return FindIntrinsic(name); }

Expr* CallIntrinsic(Body& body, const Candidates& candidates, CallSite& site) {
  const Intrinsic* intrinsic = FindIntrinsic(site.name.text);
  if (!intrinsic || IsOverridden(body, *intrinsic, candidates, site)) {
    return nullptr;
  }
  size_t count = site.args.size();
  if (count >= intrinsic->fewest && count <= intrinsic->most) {
    return intrinsic->call(body, site);
  }
  return body.Fail(site.span, "`{0}` cannot take {1} argument{2}",
                   intrinsic->name, count, count == 1 ? "" : "s");
}

}  // namespace refract::check
