// The symbols of an object of any format, as `nm` describes them.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "llvm/Object/SymbolicFile.h"
#include "llvm/Support/Error.h"

namespace refract::binutils {

struct Symbol {
  /// With `@VERSION` or `@@VERSION` if it is dynamic and has one.
  std::string name;
  uint64_t address = 0;
  /// Only ELF and WebAssembly record one.
  uint64_t size = 0;
  /// Those of `llvm::object::SymbolRef`.
  uint32_t flags = 0;
  /// `T` for global code, `d` for local data, and so on.
  char letter = '?';

  bool Is(llvm::object::BasicSymbolRef::Flags flag) const {
    return (flags & flag) != 0;
  }
};

/// In the order of the file's symbol table, or of ELF's dynamic one.
llvm::Expected<std::vector<Symbol>> ReadSymbols(
    const llvm::object::SymbolicFile& file, bool dynamic);

}  // namespace refract::binutils
