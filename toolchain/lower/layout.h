// How each MIR type lies in registers and in memory.
//
// A value is a short list of scalars, its parts. Only arrays, large inline
// enums and their optionals stay in memory; such a value is passed by address
// and copied with memcpy. Every target is little-endian.
//
//   Bool, integer   i1 or iN, extended to its whole size in memory
//   F32, Float      float, double; F16, BF16 and F128 are integers of their
//   bits String          i64 low, i64 high. The low 32 bits are the length. Up
//   to 12
//                   bytes follow in place, padded with zeros; longer text has a
//                   32-bit offset, and its buffer's address in `high`
//   object, Vec,    the address of a block
//   boxed enum
//   flat struct     the address of its fields, a block or null
//   slice           a Vec, i32 offset, i32 length
//   view            the address of the elements, i32 length, a block or null
//   dyn             the address of a value, the address of a method table
//   inline enum     the words of: its tag, then the variant's fields as in C
//   optional        of a pointer or a reference other than a view: the same,
//                   with a null first part for none. Of a String: length -1.
//                   Otherwise the value, then a flag; none is all zeros
//
// A block starts with the 8-byte header that runtime/abi.h describes. After it:
//
//   object, flat    the fields as in C, from offset 8, or 16 if they need it
//   boxed enum      likewise the tag and the fields of its one variant
//   Vec             the address of the first slot, i32 length, i32 capacity
//   Vec buffer      the slots, from offset 16; flat structs lie in them
//   String buffer   i32 capacity, i32 used, the bytes from offset 16
//   array literal   i32 length, i32 size class, the elements from offset 16
//
// A variant or a struct with no fields is one static, immortal block.

#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/Support/Alignment.h"
#include "runtime/abi.h"
#include "toolchain/mir/mir.h"

namespace refract::lower {

/// The parts of a value, or the address of one that stays in memory.
using Value = llvm::SmallVector<llvm::Value*, 3>;

// Positions among a value's parts.
inline constexpr unsigned kStringLow = 0;
inline constexpr unsigned kStringHigh = 1;
inline constexpr unsigned kFlatAddress = 0;
inline constexpr unsigned kFlatBlock = 1;
inline constexpr unsigned kSliceVec = 0;
inline constexpr unsigned kSliceOffset = 1;
inline constexpr unsigned kSliceLength = 2;
inline constexpr unsigned kViewData = 0;
inline constexpr unsigned kViewLength = 1;
inline constexpr unsigned kViewBlock = 2;
inline constexpr unsigned kDynAddress = 0;
inline constexpr unsigned kDynTable = 1;

// Offsets in blocks.
inline constexpr uint64_t kShapeOffset = 4;
inline constexpr uint64_t kStringCapacityOffset = 8;
inline constexpr uint64_t kStringUsedOffset = 12;
inline constexpr uint64_t kArrayLengthOffset = 8;
inline constexpr uint64_t kArraySizeClassOffset = 12;
inline constexpr uint64_t kVecDataOffset = 8;
inline constexpr uint64_t kVecLengthOffset = 16;
inline constexpr uint64_t kVecCapacityOffset = 20;
inline constexpr uint64_t kVecSize = 24;

inline constexpr uint32_t kInlineStringLimit = 12;
/// The low word of a `String?` that is none.
inline constexpr uint64_t kNoString = 0xFFFF'FFFF;

/// The size of the largest value or block, on any target.
inline constexpr uint64_t kMaxTypeSize = 0x7FFF'FF00;

struct Part {
  llvm::Type* type = nullptr;
  /// The type that is loaded and stored, which may be a wider integer.
  llvm::Type* stored_type = nullptr;
  uint64_t offset = 0;
  bool is_signed = false;
  bool is_nonnull = false;
};

struct Layout {
  /// A multiple of `align`.
  uint64_t size = 0;
  llvm::Align align;
  bool in_memory = false;
  /// Empty if `in_memory`.
  llvm::SmallVector<Part, 3> parts;
};

/// The fields of a struct, or the tag and the fields of a variant.
struct Record {
  uint64_t size = 0;
  llvm::Align align;
  /// Of each field. A tag is at zero and has no entry.
  std::vector<uint64_t> offsets;

  /// Where the record starts in a block of its own, and that block's size.
  uint64_t OffsetInBlock() const;
  uint64_t BlockSize() const;
};

/// How an optional says that it is none.
enum class NoneForm : uint8_t { kNull, kStringLength, kFlag };

NoneForm NoneFormOf(const mir::Type& optional);

/// Whether a float is carried as an integer and computed by the runtime.
bool IsSoftFloat(const mir::Type& type);

/// Whether a vector holds the fields of its elements, not references to them.
bool HoldsInPlace(const mir::Type& container);

uint32_t SizeClass(uint64_t block_size);

/// Computes layouts on demand. The references that it returns stay valid.
class Layouts {
 public:
  Layouts(llvm::LLVMContext& context, const llvm::DataLayout& data_layout)
      : context_(context), data_layout_(data_layout) {}

  const Layout& Of(const mir::Type& type);
  /// Of an object or a flat struct.
  const Record& Fields(const mir::Type& type);
  /// Of a payload enum. All its variants have the same alignment.
  const std::vector<Record>& Variants(const mir::Type& type);
  /// The distance between the elements of a vector, view or array.
  uint64_t Stride(const mir::Type& container);

  /// A type that was larger than `kMaxTypeSize`, or null. Its layout is wrong.
  const mir::Type* oversized() const { return oversized_; }

 private:
  Layout Compute(const mir::Type& type);
  Layout ComputeOptional(const mir::Type& type);
  Layout ComputeInlineEnum(const mir::Type& type);
  /// The parts one after another, as in a C struct.
  Layout Sequence(llvm::ArrayRef<llvm::Type*> types, bool first_is_nonnull);
  /// Adds the fields of `owner`, or of one of its variants, to `record`.
  void Append(Record& record, llvm::ArrayRef<mir::Field> fields,
              const mir::Type& owner);
  uint64_t Limit(uint64_t size, const mir::Type& type);

  llvm::LLVMContext& context_;
  const llvm::DataLayout& data_layout_;
  std::unordered_map<const mir::Type*, Layout> layouts_;
  std::unordered_map<const mir::Type*, Record> fields_;
  std::unordered_map<const mir::Type*, std::vector<Record>> variants_;
  const mir::Type* oversized_ = nullptr;
};

}  // namespace refract::lower
