// One access to memory through a typed pointer, as every later phase sees it.

#pragma once

#include <cstdint>

namespace refract::check {

/// The first operand of each is the address.
enum class AccessKind : uint8_t {
  kLoad,
  /// Takes the value.
  kStore,
  // The rest are atomic, take a value, and give what the memory held.
  kSwap,
  kAdd,
  kSubtract,
  kAnd,
  kOr,
  kXor,
  /// Takes the expected value, then the desired one.
  kCompareExchange,
};

/// Up to `kSequential`, the variants of the library's `AtomicOrder`.
enum class MemoryOrder : uint8_t {
  kRelaxed,
  kAcquire,
  kRelease,
  kAcquireRelease,
  kSequential,
  kNotAtomic,
};

struct Access {
  AccessKind kind = AccessKind::kLoad;
  MemoryOrder order = MemoryOrder::kNotAtomic;
  /// The address is a multiple of this.
  uint8_t align = 1;
  bool is_volatile = false;
};

}  // namespace refract::check
