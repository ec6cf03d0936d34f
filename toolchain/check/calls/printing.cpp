#include "toolchain/check/calls/printing.h"

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/body/expressions.h"
#include "toolchain/check/body/tasks.h"
#include "toolchain/check/calls/apply.h"

namespace refract::check {
namespace {

/// The `separator(s)` that ends the arguments, or null.
const ast::CallExpr* FindSeparator(Body& body, const CallSite& site) {
  const auto* call =
      llvm::dyn_cast_if_present<ast::CallExpr>(site.args.back().syntax);
  const auto* name =
      call ? llvm::dyn_cast<ast::NameExpr>(call->callee) : nullptr;
  if (!name || name->name != "separator") return nullptr;
  return FindCandidates(body, name->name).empty() ? call : nullptr;
}

Expr* CheckSeparator(Body& body, const ast::CallExpr& marker) {
  if (marker.args.size() != 1 ||
      !llvm::isa<ast::StringExpr, ast::NameExpr>(marker.args[0])) {
    return body.Fail(marker.span,
                     "`separator` takes one string literal or one name");
  }
  return CheckAs(body, *marker.args[0], body.types.String());
}

bool IsOwnOverload(Body& body, const Candidates& candidates, CallSite& site) {
  Candidates own = candidates;
  llvm::erase_if(own, [](const Candidate& candidate) {
    return candidate.function->module->is_library;
  });
  return AnyInReach(own) && CheckArguments(body, own, site) &&
         !FindBestMatches(body, own, site).empty();
}

llvm::StringRef WithoutNewline(llvm::StringRef name) {
  name.consume_back("ln");
  return name;
}

Expr* PrintEach(Body& body, const CallSite& site, Expr* separator) {
  llvm::StringRef name = site.name.text;
  llvm::StringRef without_newline = WithoutNewline(name);
  Statements calls;
  for (auto [position, arg] : llvm::enumerate(site.args)) {
    if (position > 0) {
      calls.push_back(CallLibrary(body, without_newline, separator, site.span));
    }
    llvm::StringRef callee =
        position + 1 == site.args.size() ? name : without_newline;
    CallSite single = {
        .name = {callee, site.name.span}, .span = arg.span, .args = {arg}};
    Candidates found = FindCandidates(body, callee);
    // A file may have imported `println` alone.
    calls.push_back(AnyInReach(found) ? CallOneOf(body, found, single)
                                      : CallLibrary(body, single));
  }
  return body.make.Block(calls, nullptr, site.span);
}

}  // namespace

Expr* CallPrint(Body& body, const Candidates& candidates, CallSite& site) {
  llvm::StringRef name = site.name.text;
  llvm::StringRef without_newline = WithoutNewline(name);
  if ((without_newline != "print" && without_newline != "eprint") ||
      site.args.size() < 2 || !site.type_args.empty() ||
      llvm::none_of(candidates, [](const Candidate& candidate) {
        return candidate.reach != Reach::kNone &&
               candidate.function->module->is_library;
      })) {
    return nullptr;
  }

  Expr* separator = body.make.Text(" ", site.span);
  if (const ast::CallExpr* marker = FindSeparator(body, site)) {
    separator = CheckSeparator(body, *marker);
    site.args.pop_back();
  } else if (IsOwnOverload(body, candidates, site)) {
    return nullptr;
  }

  if (site.timing != Timing::kLater) return PrintEach(body, site, separator);
  Statements values;
  for (Argument& arg : site.args) values.push_back(ValueOf(body, arg));
  values.push_back(separator);
  return TimeCall(body, site, /*is_async=*/false, values,
                  [&](Body& caller, llvm::ArrayRef<Expr*> kept) {
                    return PrintEach(caller,
                                     SiteOf(name, kept.drop_back(), site.span),
                                     kept.back());
                  });
}

}  // namespace refract::check
