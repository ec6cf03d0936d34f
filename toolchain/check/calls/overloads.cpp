#include "toolchain/check/calls/overloads.h"

#include <tuple>
#include <utility>

#include "llvm/ADT/STLExtras.h"
#include "toolchain/check/body/coerce.h"
#include "toolchain/check/calls/explain_call.h"

namespace refract::check {
namespace {

enum class Generality : uint8_t { kPlain, kGeneric, kPack };

Generality GeneralityOf(Context& context, const Function& function) {
  const Signature& signature = SignatureOf(context, function);
  if (!signature.packs.empty()) return Generality::kPack;
  return signature.params.empty() || signature.is_family ? Generality::kPlain
                                                         : Generality::kGeneric;
}

Reach ReachFrom(const Body& body, const Function& function) {
  Reach reach = ReachOf(function, body.module());
  if (reach != Reach::kNone || body.module().is_library) return reach;
  for (const Instance* caller = body.instance.caller; caller;
       caller = caller->caller) {
    if (!function.builtin &&
        ReachOf(function, *caller->scope.module) != Reach::kNone) {
      return Reach::kInstantiator;
    }
  }
  return Reach::kNone;
}

/// Whether a Prismio function takes what `foreign` does, and so replaces it.
bool IsDisplaced(Body& body, const Function& foreign,
                 const Candidates& candidates) {
  CallSite site;
  for (const Type* type : SignatureOf(body.context, foreign).fixed) {
    site.args.emplace_back(body.make.New<ErrorExpr>(type, foreign.span));
  }
  return llvm::any_of(candidates, [&](const Candidate& other) {
    if (other.reach != Reach::kOrdinary || other.function->syntax->is_extern) {
      return false;
    }
    Match match = MatchCall(body.context, *other.function, site);
    return !match.mismatch && match.cost < kReadThroughCost;
  });
}

/// The functions called `name` in the innermost block that has one, and then
/// those `declared` at top level.
Candidates Gather(Body& body, llvm::StringRef name,
                  llvm::ArrayRef<const Function*> declared) {
  Candidates candidates;
  for (const NestedFunctions* block = body.nested; block && candidates.empty();
       block = block->outer) {
    for (const Function* function : block->functions.lookup(name)) {
      candidates.push_back({function, Reach::kNested});
    }
  }
  for (const Function* function : declared) {
    candidates.push_back({function, Weakened(ReachFrom(body, *function),
                                             *function, body.module())});
  }
  for (Candidate& candidate : candidates) {
    if (candidate.reach != Reach::kNone &&
        candidate.function->syntax->is_extern &&
        IsDisplaced(body, *candidate.function, candidates)) {
      candidate.reach = Reach::kNone;
    }
  }
  return candidates;
}

/// Whether `general` takes all that `special` does.
bool Covers(Context& context, const Function& general,
            const Function& special) {
  const Signature& wide = SignatureOf(context, general);
  const Signature& narrow = SignatureOf(context, special);
  TypeList solved(wide.params.size(), nullptr);
  if (general.IsTypeLevel() && special.IsTypeLevel() &&
      !Unify(general.impl->target, special.impl->target, solved)) {
    return false;
  }
  return llvm::all_of(llvm::zip(wide.fixed, narrow.fixed), [&](auto pair) {
    return Unify(std::get<0>(pair), std::get<1>(pair), solved);
  });
}

bool HasTrait(Context& context, const Typelist& list) {
  return llvm::any_of(
      EntriesOf(context, list), [&](const Typelist::Entry& entry) {
        return entry.trait || (entry.set && HasTrait(context, *entry.set));
      });
}

bool PackHasTrait(Context& context, const Function& function) {
  for (const PackParam& pack : SignatureOf(context, function).packs) {
    for (const ast::Bound* bound : pack.bounds) {
      const Typelist* list = FindTypelist(context, *function.module, *bound);
      if (!list || HasTrait(context, *list)) return true;
    }
  }
  return false;
}

/// Whether the code in `body` has a bound or an impl that names `trait`.
bool IsNamedAround(const Body& body, const Trait* trait) {
  if (!trait) return false;
  if (body.scope.impl && body.scope.impl->trait == trait) return true;
  return llvm::any_of(body.scope.bindings, [&](const auto& binding) {
    return llvm::any_of(binding.param->bounds, [&](const ast::Bound* bound) {
      return !bound->result && bound->path.back().text == trait->name;
    });
  });
}

/// Keeps the matches with the lowest `rank`.
template <typename Rank>
void KeepLowest(std::vector<Match>& matches, const Rank& rank) {
  if (matches.size() < 2) return;
  auto ranks = llvm::to_vector(llvm::map_range(matches, rank));
  auto lowest = *llvm::min_element(ranks);
  std::vector<Match> kept;
  for (auto [match, own] : llvm::zip(matches, ranks)) {
    if (own == lowest) kept.push_back(std::move(match));
  }
  matches = std::move(kept);
}

void BreakTies(Body& body, std::vector<Match>& matches) {
  Context& context = body.context;
  KeepLowest(matches, [&](const Match& match) {
    return std::tuple(match.cost >= kReadThroughCost,
                      GeneralityOf(context, *match.function), match.cost,
                      PackHasTrait(context, *match.function));
  });
  KeepLowest(matches, [&](const Match& match) {
    const Function& function = *match.function;
    if (GeneralityOf(context, function) != Generality::kGeneric) return false;
    return llvm::any_of(matches, [&](const Match& other) {
      return Covers(context, function, *other.function) &&
             !Covers(context, *other.function, function);
    });
  });
  KeepLowest(matches, [&](const Match& match) {
    const Function& function = *match.function;
    const Trait* trait = function.trait();
    return std::tuple(
        function.module != &body.module(), function.module->is_library,
        trait != nullptr, trait && trait->module->is_library,
        !IsNamedAround(body, trait), IsTemplate(context, function));
  });
  if (matches.size() < 2) return;

  // Of equal templates, and of one C function's declarations, the first wins.
  const Function& first = *matches.front().function;
  // Where two of the library's traits share a method, their impls agree.
  bool is_library_trait = first.module->is_library && first.trait();
  bool is_one_trait = llvm::all_of(matches, [&](const Match& match) {
    return match.function->trait() == first.trait();
  });
  if (is_library_trait || (is_one_trait && (first.syntax->is_extern ||
                                            IsTemplate(context, first)))) {
    matches.resize(1);
  }
}

/// The one type that the nearest candidates want as argument `position`.
const Type* AgreedType(Body& body, const Candidates& candidates,
                       const CallSite& site, size_t position) {
  Reach nearest = Reach::kNone;
  TypeList wanted;
  for (const Candidate& candidate : candidates) {
    if (candidate.reach == Reach::kNone || candidate.reach > nearest) continue;
    const Type* type =
        ExpectedArgument(body.context, *candidate.function, site, position);
    if (!type) continue;
    if (candidate.reach < nearest) wanted.clear();
    nearest = candidate.reach;
    if (!type->is_pattern) wanted.push_back(type);
  }
  if (wanted.empty()) return nullptr;
  if (llvm::all_equal(wanted)) return wanted.front();
  // An array literal prefers a view to a `Vec`.
  llvm::erase_if(wanted,
                 [](const Type* type) { return !type->Is(TypeKind::kView); });
  return wanted.size() == 1 ? wanted.front() : nullptr;
}

/// Whether a hint can change what `syntax` means. Finding one costs a look at
/// every candidate.
bool TakesHint(const ast::Expr& syntax) {
  return !llvm::isa<ast::NameExpr, ast::StringExpr, ast::InterpolationExpr,
                    ast::CharExpr, ast::BoolExpr, ast::CastExpr, ast::IndexExpr,
                    ast::ClosureExpr>(syntax);
}

}  // namespace

Candidates FindCandidates(Body& body, llvm::StringRef name) {
  return Gather(body, name, Declarations(body.context.function_names, name));
}

Candidates FindMethods(Body& body, llvm::StringRef name,
                       const TypeDecl* receiver) {
  return Gather(body, name, body.context.methods[name].For(receiver));
}

Candidates FindQualified(Body& body, llvm::ArrayRef<const Function*> functions,
                         llvm::function_ref<bool(const Function&)> keep) {
  Candidates candidates;
  for (const Function* function : functions) {
    if (!keep(*function)) continue;
    bool is_visible =
        IsVisible(function->visibility, *function->module, body.module());
    Reach reach = is_visible ? Reach::kOrdinary : ReachFrom(body, *function);
    candidates.push_back({function, Weakened(reach, *function, body.module())});
  }
  return candidates;
}

bool AnyInReach(const Candidates& candidates) {
  return llvm::any_of(candidates, [](const Candidate& candidate) {
    return candidate.reach != Reach::kNone;
  });
}

bool CheckArguments(Body& body, const Candidates& candidates, CallSite& site) {
  bool is_sound = true;
  for (auto [position, arg] : llvm::enumerate(site.args)) {
    if (!arg.value && !arg.IsOpen()) {
      const Type* hint = nullptr;
      if (!is_sound) {
        hint = body.types.Error();
      } else if (TakesHint(*arg.syntax)) {
        hint = AgreedType(body, candidates, site, position);
      }
      ValueOf(body, arg, hint);
    }
    is_sound &= !arg.IsError();
  }
  return is_sound && llvm::none_of(site.type_args, [](const Type* type) {
           return type->IsError();
         });
}

std::vector<Match> FindBestMatches(Body& body, const Candidates& candidates,
                                   const CallSite& site) {
  std::vector<Match> matches;
  for (Reach reach : {Reach::kNested, Reach::kOrdinary, Reach::kPrelude,
                      Reach::kInstantiator, Reach::kLastResort}) {
    for (const Candidate& candidate : candidates) {
      if (candidate.reach != reach ||
          !TakesCount(*candidate.function, site.args.size())) {
        continue;
      }
      Match match = MatchCall(body.context, *candidate.function, site);
      if (!match.mismatch) matches.push_back(std::move(match));
    }
    if (!matches.empty()) break;
  }
  BreakTies(body, matches);
  return matches;
}

std::optional<Match> ResolveCall(Body& body, const Candidates& candidates,
                                 CallSite& site) {
  if (candidates.empty() && !site.has_receiver) {
    ExplainNoMatch(body, candidates, site);
    for (Argument& arg : site.args) ValueOf(body, arg, body.types.Error());
    return std::nullopt;
  }
  if (!CheckArguments(body, candidates, site)) return std::nullopt;
  std::vector<Match> matches = FindBestMatches(body, candidates, site);
  if (matches.size() == 1) return std::move(matches.front());
  if (matches.empty()) {
    ExplainNoMatch(body, candidates, site);
  } else {
    ExplainAmbiguity(body, matches, site);
  }
  return std::nullopt;
}

}  // namespace refract::check
