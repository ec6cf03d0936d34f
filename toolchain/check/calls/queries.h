// Calls of the functions in queries.def.

#pragma once

#include "toolchain/check/body/body.h"
#include "toolchain/check/calls/match_call.h"

namespace refract::check {

bool IsQuery(const Function& function);

/// What a call of one stands for.
Expr* AnswerQuery(Body& body, const Match& match, CallSite& site);

struct Question {
  const Function& function;
  llvm::ArrayRef<const Type*> types;
  CallSite& site;
  Span span;
};

namespace answer {
#define REFRACT_QUERY(module, name, Answer) \
  Expr* Answer(Body& body, const Question& question);
#include "toolchain/check/calls/queries.def"
}  // namespace answer

}  // namespace refract::check
