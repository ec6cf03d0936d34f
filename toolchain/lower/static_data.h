// Constants: as the parts of a value, and as the bytes of static data.

#pragma once

#include <cstdint>
#include <utility>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "toolchain/lower/layout.h"
#include "toolchain/mir/mir.h"

namespace refract::lower {

/// Whether a constant of the type is a reference to static data of its own.
bool RefersToStorage(const mir::Type& type);

using FunctionTable = llvm::DenseMap<const mir::Function*, llvm::Function*>;

class StaticData {
 public:
  StaticData(llvm::Module& module, Layouts& layouts,
             const FunctionTable& functions)
      : module_(module), layouts_(layouts), functions_(functions) {}

  /// A constant view or struct gets new, writable storage on each call.
  Value ValueOf(const mir::Constant& constant);
  /// The initialiser of a variable that holds `constant`.
  llvm::Constant* BytesOf(const mir::Constant& constant);
  /// New, writable storage for what a constant view or flat struct refers to.
  llvm::GlobalVariable* NewStorage(const mir::Constant& constant);
  /// The initialiser of a variable that refers to `storage`, which holds the
  /// contents of `constant`.
  llvm::Constant* ReferenceTo(const mir::Constant& constant,
                              llvm::GlobalVariable* storage);

  /// The immortal block of a struct with no fields.
  llvm::Constant* EmptyBlock();
  /// The immortal block of a boxed enum's variant that has no fields.
  llvm::Constant* VariantBlock(const mir::Type& type, size_t variant);
  /// The address of `text` with a NUL after it.
  llvm::Constant* CString(llvm::StringRef text);

  /// Private, read-only data whose address means nothing.
  llvm::GlobalVariable* NewConstant(llvm::Constant* bytes, llvm::Align align,
                                    const llvm::Twine& name);

 private:
  class Image;

  llvm::GlobalVariable* NewVariable(llvm::Constant* bytes, llvm::Align align);
  llvm::Constant* ObjectBlock(const mir::Constant& constant);
  Value StringValue(llvm::StringRef text);
  llvm::Constant* StringBuffer(llvm::StringRef text);
  Value ReferenceValue(const mir::Constant& constant, llvm::Constant* storage);
  void Write(Image& image, uint64_t offset, const mir::Constant& constant);
  void WriteParts(Image& image, uint64_t offset, const mir::Type& type,
                  const Value& value);
  void WriteElements(Image& image, uint64_t offset,
                     const mir::Constant& constant);
  void WriteFields(Image& image, uint64_t offset,
                   const mir::Constant& constant);
  llvm::ConstantInt* Integer(unsigned bits, uint64_t value);

  llvm::Module& module_;
  Layouts& layouts_;
  const FunctionTable& functions_;
  llvm::Constant* empty_block_ = nullptr;
  llvm::StringMap<llvm::Constant*> string_buffers_;
  llvm::StringMap<llvm::Constant*> c_strings_;
  llvm::DenseMap<std::pair<const mir::Type*, size_t>, llvm::Constant*>
      variant_blocks_;
};

}  // namespace refract::lower
