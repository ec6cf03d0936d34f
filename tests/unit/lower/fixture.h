// Hand-made MIR types, and an empty LLVM module for one target.

#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "llvm/Support/raw_ostream.h"
#include "targets/target_set.h"
#include "toolchain/lower/machine.h"
#include "toolchain/lower/unit.h"

namespace refract::lower {

inline const targets::TargetSet& AllTargets() {
  static const auto kTargets =
      llvm::cantFail(targets::TargetSet::Load("targets"));
  return kTargets;
}

inline const targets::Target& TargetNamed(llvm::StringRef name) {
  return llvm::cantFail(AllTargets().Find(name));
}

template <typename Printable>
std::string Text(const Printable& printable) {
  std::string text;
  llvm::raw_string_ostream(text) << printable;
  return text;
}

class LowerTest : public testing::Test {
 protected:
  using Kind = mir::TypeKind;

  /// A new unit, which replaces the last.
  Unit& UnitFor(llvm::StringRef name = "x86_64-linux-musl") {
    const targets::Target& target = TargetNamed(name);
    unit_.reset();
    machine_ = llvm::cantFail(NewMachine(target, {}));
    module_ = NewModule(context_, *machine_);
    // Aggregate initialisation, which `make_unique` cannot do.
    unit_.reset(new Unit{sources_, target, options_, *machine_, *module_});
    return *unit_;
  }

  mir::Type* Add(mir::Type type) {
    type.name = type.unique_name = "T" + std::to_string(source_.types.size());
    return &source_.types.emplace_back(std::move(type));
  }
  mir::Type* Plain(Kind kind) { return Add({.kind = kind}); }
  mir::Type* Int(unsigned bits, bool is_signed = true) {
    return Add({.kind = Kind::kInt, .bits = bits, .is_signed = is_signed});
  }
  mir::Type* Float(mir::FloatKind kind = mir::FloatKind::kF64) {
    return Add({.kind = Kind::kFloat, .float_kind = kind});
  }
  mir::Type* Of(Kind kind, const mir::Type* element, uint32_t length = 0) {
    return Add({.kind = kind, .element = element, .length = length});
  }

  /// A flat struct among `types` is embedded.
  mir::Type* Struct(Kind kind, llvm::ArrayRef<const mir::Type*> types) {
    mir::Type* made = Plain(kind);
    for (const mir::Type* type : types) {
      made->fields.push_back(
          {.type = type, .embedded = type->kind == Kind::kFlat});
    }
    return made;
  }

  /// With a one-byte tag, and one payload for each variant.
  mir::Type* Enum(Kind kind, llvm::ArrayRef<const mir::Type*> payloads) {
    mir::Type* made = Of(kind, Int(8, false));
    for (const mir::Type* payload : payloads) {
      made->variants.push_back({.number = llvm::APInt(8, made->variants.size()),
                                .fields = {{.type = payload}}});
    }
    return made;
  }

  mir::Module source_;
  SourceManager sources_;
  Options options_;
  llvm::LLVMContext context_;

 private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  std::unique_ptr<llvm::Module> module_;
  std::unique_ptr<Unit> unit_;
};

}  // namespace refract::lower
