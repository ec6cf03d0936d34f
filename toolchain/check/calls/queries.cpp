#include "toolchain/check/calls/queries.h"

#include "llvm/ADT/STLExtras.h"

namespace refract::check {
namespace {

struct Query {
  llvm::StringLiteral module;
  llvm::StringLiteral name;
  Expr* (*answer)(Body&, const Question&);
};

constexpr Query kQueries[] = {
#define REFRACT_QUERY(module, name, Answer) {module, name, answer::Answer},
#include "toolchain/check/calls/queries.def"
};

const Query* FindQuery(const Function& function) {
  if (!function.module->is_library) return nullptr;
  const Query* found = llvm::find_if(kQueries, [&](const Query& query) {
    return query.name == function.name && query.module == function.module->path;
  });
  return found == std::end(kQueries) ? nullptr : found;
}

}  // namespace

bool IsQuery(const Function& function) { return FindQuery(function); }

Expr* AnswerQuery(Body& body, const Match& match, CallSite& site) {
  return FindQuery(*match.function)
      ->answer(body,
               {*match.function, match.instance_args.types, site, site.span});
}

}  // namespace refract::check
