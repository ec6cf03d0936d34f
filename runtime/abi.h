// The numbers that generated code and the runtime agree on. Both the runtime
// and the compiler's back end include this file.
//
// Every counted block starts with a header of two 32-bit words:
//
//   count  Positive: the number of references. Negative: the block is immortal.
//          A retain is `if (count > 0) ++count`, so a count that overflows
//          makes its block immortal. In a program with threads it is atomic.
//   shape  How to destroy the block without knowing its type.
//          Bit 0 clear: the block holds no reference, and this is its size
//          class.
//          Bit 0 set: the rest is the distance from `refract_shape_origin` to
//          the address of the block's destroy function, stored in static data.
//          Bit 1 set: the block is a suspect of the cycle collector, which
//          keeps its own shape meanwhile, and the rest is its number there.
//          Zero in a block that only references of its own type can reach.
//
// A size class is a block's size, which is a multiple of 8, or
// `kRefractLargeClass` for any size above `kRefractSmallLimit`.

#pragma once

enum {
  kRefractHeaderSize = 8,
  kRefractSizeStep = 8,
  kRefractSmallLimit = 512,
  kRefractLargeClass = kRefractSmallLimit + kRefractSizeStep,
  kRefractShapeHasDestroy = 1,
  kRefractShapeIsSuspect = 2,
  /// A count that stays negative though other threads are just changing it.
  kRefractImmortal = -(1 << 30),

  /// Where the contents start in the buffer of a string, vector or view.
  kRefractBufferPrefix = 16,

  /// How many destroy functions may be nested before the next one is put off.
  kRefractDestroyBudget = 64,
};

/// The message that a `refract_fail_*` function writes. Those before
/// `kRefractFailRuntimeError` are panics.
enum RefractFailure {
  kRefractFailPanic,
  kRefractFailUnreachable,
  kRefractFailAssertion,
  /// An assertion that shows its source, for want of a message.
  kRefractFailBareAssertion,
  kRefractFailRuntimeError,
  kRefractFailVecIndex,
  kRefractFailArrayIndex,
  kRefractFailSliceIndex,
  kRefractFailStep,
  kRefractFailDivisionByZero,
  kRefractFailExpectNone,
  kRefractFailAdd,
  kRefractFailSubtract,
  kRefractFailMultiply,
};

enum RefractFloatFormat {
  kRefractF16,
  kRefractBF16,
  kRefractF32,
  kRefractF64,
  kRefractF128,
};

enum RefractFloatOperation {
  kRefractFloatAdd,
  kRefractFloatSubtract,
  kRefractFloatMultiply,
  kRefractFloatDivide,
  kRefractFloatRemainder,
};

enum RefractFloatOrder {
  kRefractFloatLess,
  kRefractFloatEqual,
  kRefractFloatGreater,
  kRefractFloatUnordered,
};
