#include "toolchain/check/builtin.h"

#include <array>

namespace refract::check {
namespace {

struct Row {
  llvm::StringRef name;
  BuiltinEffect effect;
  llvm::StringRef signature;
};

constexpr auto kRows = std::to_array<Row>({
#define REFRACT_BUILTIN(Name, Effect, Signature) \
  {#Name, BuiltinEffect::Effect, Signature},
#include "toolchain/check/builtins.def"
});

const Row& RowOf(Builtin builtin) {
  return kRows[static_cast<size_t>(builtin)];
}

}  // namespace

BuiltinEffect EffectOf(Builtin builtin) { return RowOf(builtin).effect; }

llvm::StringRef NameOf(Builtin builtin) { return RowOf(builtin).name; }

bool ConsumesOperand(Builtin builtin, size_t position) {
  llvm::StringRef params = RowOf(builtin).signature.split('(').second;
  for (; position > 0; --position) params = params.split(", ").second;
  return params.starts_with("sink ");
}

std::string BuiltinDeclarations() {
  std::string text;
  for (const Row& row : kRows) {
    text += "public " + row.signature.str() + " {}\n";
  }
  return text;
}

}  // namespace refract::check
