// Pairs brackets, so that the parser can look past a group in one step and can
// tell where to go on after an error.

#pragma once

#include "toolchain/lex/token.h"

namespace refract::lex {

/// Sets `link` and `unpaired` on every bracket of `list`. Groups never overlap.
/// Where the numbers of `{` and `}` differ, and only there, indentation decides
/// which are left over.
void PairBrackets(TokenList& list);

/// The blanks at the start of the line of `token`, a tab counting as four.
unsigned Indentation(const TokenList& list, const Token& token);

}  // namespace refract::lex
