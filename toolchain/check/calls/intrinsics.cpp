#include "toolchain/check/calls/intrinsics.h"

#include <array>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/places.h"
#include "toolchain/check/calls/apply.h"

namespace refract::check {
namespace {

constexpr llvm::StringLiteral kUnreachableText = "entered unreachable code";

Expr* Operand(Body& body, CallSite& site, size_t position, const Type* type) {
  return Pass(body, site.args[position], type, ast::ParamMode::kBorrow);
}

Expr* Panic(Body& body, CallSite& site) {
  return body.make.Stop(Operation::kPanic,
                        Operand(body, site, 0, body.types.String()), site.span);
}

Expr* Unreachable(Body& body, CallSite& site) {
  Expr* text = body.make.Text(kUnreachableText, site.span);
  if (!site.args.empty()) {
    text =
        CallLibrary(body, "concat",
                    {body.make.Text(kUnreachableText.str() + ": ", site.span),
                     Operand(body, site, 0, body.types.String())},
                    site.span);
  }
  return body.make.Stop(Operation::kPanic, text, site.span);
}

Expr* Assert(Body& body, CallSite& site) {
  Expr* condition = Operand(body, site, 0, body.types.Bool());
  Expr* text = site.args.size() == 2
                   ? Operand(body, site, 1, body.types.String())
                   : body.make.Text(
                         body.context.tree.sources().LineText(site.span).trim(),
                         site.span);
  return body.make.If(body.make.Not(condition),
                      body.make.Stop(Operation::kAssertion, text, site.span),
                      nullptr, site.span);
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
