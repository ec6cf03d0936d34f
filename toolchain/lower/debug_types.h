// MIR's types as a debugger sees them: C types with the layouts of layout.h.

#pragma once

#include <cstdint>

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DIBuilder.h"
#include "toolchain/lower/unit.h"

namespace refract::lower {

class DebugTypes {
 public:
  DebugTypes(Unit& unit, llvm::DIBuilder& builder)
      : unit_(unit), builder_(builder) {}

  /// Null for no value.
  llvm::DIType* Of(const mir::Type& type);

 private:
  struct Member {
    llvm::StringRef name;
    llvm::DIType* type;
    uint64_t offset = 0;
  };
  using Members = llvm::SmallVector<Member>;

  llvm::DIType* Describe(const mir::Type& type);
  llvm::DIType* Integer(const mir::Type& type, uint64_t size);
  llvm::DIType* Float(const mir::Type& type);
  llvm::DIType* String(const mir::Type& type);
  llvm::DIType* Optional(const mir::Type& type);
  /// What a reference to a struct, enum or vector points to.
  llvm::DIType* Contents(const mir::Type& type);
  Members FieldsOf(llvm::ArrayRef<mir::Field> fields, const Record& record,
                   uint64_t start);
  Members VariantsOf(const mir::Type& type, uint64_t start);
  Members VecWordsOf(const mir::Type& element);
  /// A struct with a member, named and typed as given, for each part of `type`.
  llvm::DIType* Parts(const mir::Type& type, Members members);

  llvm::DIType* Int();
  llvm::DIType* Pointer(llvm::DIType* pointee);
  llvm::DIType* Array(llvm::DIType* element, uint64_t length, uint64_t size);
  llvm::DICompositeType* NewStruct(llvm::StringRef name, uint64_t size);
  llvm::DIType* Fill(llvm::DICompositeType* composite,
                     llvm::ArrayRef<Member> members);

  Unit& unit_;
  llvm::DIBuilder& builder_;
  llvm::DenseMap<const mir::Type*, llvm::DIType*> types_;
  llvm::DenseMap<const mir::Type*, llvm::DIType*> contents_;
};

}  // namespace refract::lower
