// A summary of each function: the locations from which a call of it may drop a
// reference. A value read from any other location outlives the call uncounted.
//
// A set of locations is a 64-bit mask. Past 63 locations some share a bit,
// which costs counting but never safety. The last bit stands for all those that
// only unknown code may change.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "toolchain/mir/effects.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

using HazardMask = uint64_t;

class Hazards {
 public:
  explicit Hazards(const Module& module);

  /// The bit of `location`.
  HazardMask Of(Location location) const;
  /// What a call of `function` may change.
  HazardMask Of(const Function& function) const;
  /// What `instr` may change, itself or through a call.
  HazardMask Of(const Function& function, const Instr& instr) const;
  /// The locations that a call of `function` may change, if they are known and
  /// few.
  std::optional<std::vector<Location>> List(const Function& function) const;

 private:
  using NodeId = uint32_t;

  /// A function, or one of the two unknown callees.
  struct Node {
    HazardMask changes = 0;
    std::vector<NodeId> callers;
  };

  static constexpr NodeId kAnyMethod = 0;
  static constexpr NodeId kForeignCode = 1;

  void Summarise(const Function& function);
  void SummariseImported(const Module& module, const Function& function);
  HazardMask Assign(Location location);
  void Propagate();

  std::vector<Node> nodes_;
  llvm::DenseMap<const Function*, NodeId> node_ids_;
  llvm::DenseMap<Location, HazardMask> bits_;
  /// Those of each bit.
  std::array<std::vector<Location>, 64> locations_;
};

}  // namespace refract::mir
