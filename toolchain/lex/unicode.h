// What Unicode says about identifiers.

#pragma once

#include <string>

#include "llvm/ADT/ArrayRef.h"

namespace refract::lex {

/// The properties XID_Start and XID_Continue of UAX #31.
bool IsIdentifierStart(char32_t code);
bool IsIdentifierContinue(char32_t code);

/// The UTF-8 of `name` in normalisation form C. Every character of `name` must
/// be XID_Continue.
std::string NormalizeIdentifier(llvm::ArrayRef<char32_t> name);

}  // namespace refract::lex
