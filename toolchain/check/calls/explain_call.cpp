#include "toolchain/check/calls/explain_call.h"

#include <string>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/calls/pointer_members.h"
#include "toolchain/check/library_names.h"

namespace refract::check {
namespace {

/// The most functions that one error lists.
constexpr size_t kShownCandidates = 6;

std::string DescribeArguments(Context& context, const CallSite& site) {
  auto describe = [&](const Argument& arg) { return Describe(context, arg); };
  return "(" + llvm::join(llvm::map_range(site.args, describe), ", ") + ")";
}

void ListCandidates(Context& context, Diagnostic& error,
                    llvm::ArrayRef<Match> matches) {
  for (const Match& match : matches.take_front(kShownCandidates)) {
    const Function& function = *match.function;
    std::string from;
    if (function.trait()) {
      from = llvm::formatv(" of the trait `{0}`", function.trait()->name);
    } else if (function.module->is_library) {
      from = llvm::formatv(" in `{0}`", function.module->whole->path);
    }
    error.Note(function.module->is_library ? Span() : function.span,
               "there is `{0}`{1}", DescribeSignature(context, function), from);
  }
  if (matches.size() > kShownCandidates) {
    error.Note({}, "there are {0} more", matches.size() - kShownCandidates);
  }
}

/// Whether `function` is one that a value of `type` could be the receiver of.
bool TakesReceiver(Context& context, const Function& function,
                   const Argument& receiver) {
  const Signature& signature = SignatureOf(context, function);
  if (signature.fixed.empty()) return !signature.packs.empty();
  TypeList solved(signature.params.size(), nullptr);
  if (!Infer(context, signature.fixed[0], receiver, solved)) return false;
  const Type* type = context.types.Substitute(signature.fixed[0], solved);
  return !type->is_pattern && CostOf(context, receiver, type);
}

void ExplainUnreached(Body& body, const Function& function,
                      const CallSite& site) {
  if (!IsVisible(function.visibility, *function.module, body.module())) {
    body.context.Error(site.name.span, "`{0}` is {1}", function.name,
                       DescribeHidden(function.visibility));
    return;
  }
  ReportUnimported(body.context, site.name, function.module->whole->path);
}

void ExplainUnknownMember(Body& body, const CallSite& site) {
  Context& context = body.context;
  const Argument& receiver = site.args.front();
  const Type* type = OwnType(context, receiver);
  Diagnostic& error = context.Missing(
      site.name, "`{0}` has no {1} `{2}`", Describe(context, receiver),
      site.is_property ? "field or property" : "method", site.name.text);
  if (!type) return;
  if (type->Is(TypeKind::kOptional)) {
    error.Note({}, "an optional is opened with `if let`, `??` or `expect`");
    return;
  }
  if (context.diagnostics.error_count() > kErrorsWithSuggestions) return;
  std::string module = FindInUnloadedLibrary(context, site.name.text);
  if (!module.empty()) {
    SuggestImport(error, module);
    return;
  }
  std::vector<llvm::StringRef> known;
  if (type->IsTypedPointer()) {
    known = PointerMemberNames();
    type = type->element();
  }
  for (const Field& field : type->members.fields) known.push_back(field.name);
  for (const auto& [name, functions] : context.function_names) {
    if (llvm::any_of(functions, [&](const Function* function) {
          return ReachOf(*function, body.module()) != Reach::kNone &&
                 TakesReceiver(context, *function, receiver);
        })) {
      known.push_back(name);
    }
  }
  SuggestName(error, site.name.text, known);
}

void ExplainUnknown(Body& body, const CallSite& site) {
  if (site.has_receiver) {
    ExplainUnknownMember(body, site);
    return;
  }
  if (RefuseReservedName(body.context, body.module(), site.name)) return;
  ReportUnknown(body.context, "function", site.name, [&] {
    std::vector<llvm::StringRef> known = {"panic", "assert", "unreachable",
                                          "exit", "drop"};
    AddVisibleNames(body.context.function_names, body.module(), known);
    return known;
  });
}

void ExplainCount(Body& body, const Match& match, const CallSite& site) {
  const Function& function = *match.function;
  if (TakesCount(function, site.args.size())) {
    body.context.Error(site.span, "`{0}` takes {1} type argument{2}, found {3}",
                       function.name, match.mismatch->position,
                       match.mismatch->position == 1 ? "" : "s",
                       site.type_args.size());
    return;
  }
  const Signature& signature = SignatureOf(body.context, function);
  size_t receivers = site.has_receiver && !signature.fixed.empty() ? 1 : 0;
  size_t count = signature.fixed.size() - receivers;
  ListCandidates(
      body.context,
      body.context.Error(
          site.span, "`{0}` takes {1}{2} argument{3}, found {4}", function.name,
          TakesCount(function, SIZE_MAX) ? "at least " : "", count,
          count == 1 ? "" : "s", site.args.size() - receivers),
      match);
}

void ExplainArgument(Body& body, const Match& match, const CallSite& site) {
  Context& context = body.context;
  const Mismatch& mismatch = *match.mismatch;
  llvm::StringRef name = match.function->name;
  if (mismatch.position == site.args.size()) {
    context.Error(site.span, "the last group of arguments to `{0}` is short",
                  name);
    return;
  }
  Argument arg = site.args[mismatch.position];
  if (mismatch.expected && !mismatch.expected->is_pattern &&
      OwnType(context, arg)) {
    Coerce(body, ValueOf(body, arg), mismatch.expected);
    return;
  }
  ListCandidates(context,
                 context.Error(arg.span, "`{0}` cannot take `{1}` here", name,
                               Describe(context, arg)),
                 match);
}

void ExplainMismatch(Body& body, const Match& match, const CallSite& site) {
  const Mismatch& mismatch = *match.mismatch;
  switch (mismatch.kind) {
    case Mismatch::Kind::kCount:
      ExplainCount(body, match, site);
      break;
    case Mismatch::Kind::kArgument:
      ExplainArgument(body, match, site);
      break;
    case Mismatch::Kind::kUnsolved:
      body.context
          .Error(site.span, "cannot infer the type argument `{0}` of `{1}`",
                 SignatureOf(body.context, *match.function)
                     .params[mismatch.position]
                     .name.text,
                 match.function->name)
          .Note({}, "write the type arguments, or give the result a type");
      break;
    case Mismatch::Kind::kBound:
      ReportUnmetBound(body.context, site.span, mismatch.unmet);
      break;
  }
}

}  // namespace

void ExplainNoMatch(Body& body, const Candidates& candidates,
                    const CallSite& site) {
  Context& context = body.context;
  std::vector<Match> misses;
  const Function* unreached = nullptr;
  for (const auto& [function, reach] : candidates) {
    bool is_library_secret =
        function->builtin || (function->module->is_library &&
                              function->visibility != ast::Visibility::kPublic);
    if ((reach == Reach::kNone && is_library_secret) ||
        (site.has_receiver &&
         !TakesReceiver(context, *function, site.args.front()))) {
      continue;
    }
    Match match = MatchCall(context, *function, site);
    if (reach != Reach::kNone) {
      misses.push_back(match);
    } else if (!match.mismatch) {
      ExplainUnreached(body, *function, site);
      return;
    } else {
      unreached = function;
    }
  }
  if (misses.empty()) {
    unreached ? ExplainUnreached(body, *unreached, site)
              : ExplainUnknown(body, site);
    return;
  }

  if (!site.has_receiver && llvm::all_of(misses, [](const Match& match) {
        return match.function->module->is_prelude;
      })) {
    std::string module = FindInUnloadedLibrary(context, site.name.text);
    if (!module.empty()) {
      ReportUnimported(context, site.name, module);
      return;
    }
  }

  // The nearest miss comes first, and the program's before the library's.
  auto nearness = [](const Match& match) {
    return std::tuple(!match.function->module->is_library,
                      match.mismatch->kind);
  };
  llvm::stable_sort(misses, [&](const Match& left, const Match& right) {
    return nearness(left) > nearness(right);
  });
  if (misses.size() == 1 || nearness(misses[0]) != nearness(misses[1]) ||
      misses[0].mismatch->kind > Mismatch::Kind::kArgument) {
    ExplainMismatch(body, misses.front(), site);
    return;
  }
  ListCandidates(
      context,
      context.Error(site.span, "no `{0}` takes the arguments `{1}`",
                    site.name.text, DescribeArguments(context, site)),
      misses);
}

void ExplainAmbiguity(Body& body, llvm::ArrayRef<Match> matches,
                      const CallSite& site) {
  ListCandidates(
      body.context,
      body.context.Error(site.span, "the call `{0}{1}` is ambiguous",
                         site.name.text, DescribeArguments(body.context, site)),
      matches);
}

}  // namespace refract::check
