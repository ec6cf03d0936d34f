// Finds the objects that need no block of their own on the heap.
//
// It runs once the counts are placed, when sharing is explicit: an object that
// is never retained has one owner at a time, and all else that refers to it
// borrows from that owner. Such an object can lie in its owner's frame. Passing
// it on to another owner becomes a move of its bytes, which no borrower can
// see, since none outlives its lender.
//
// The unit of the analysis is a web: the locals of a function that may refer to
// one block. A web *escapes* if one of them is retained, stored, or given to
// code that may do either. It is *on the heap* if it escapes, or holds an
// object that was made elsewhere. A function fills its caller's place if no web
// that it returns is on the heap. Each of these facts only implies others, so
// the cost is linear in the program.

#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "toolchain/mir/call_graph.h"
#include "toolchain/mir/mir.h"

namespace refract::mir {

/// Why an object lies on the heap.
struct Escape {
  enum class Kind : uint8_t {
    kStored,
    kWrapped,
    /// It is an argument of `callee`.
    kPassed,
    kExposed,
    kReturned,
    kShared,
    /// It shares a variable with one that is on the heap.
    kMixed,
    /// Its size depends on its value, so it cannot change owners.
    kMoved,
    kTooLarge,
  };

  Kind kind = Kind::kStored;
  Span span;
  const Function* callee = nullptr;
};

class Escapes {
 public:
  Escapes(const Module& module, const CallGraph& graph);

  /// Why the objects of `local` are on the heap, or nothing if they are not.
  std::optional<Escape> WhyOnHeap(FunctionId function, LocalId local) const;
  /// Whether `local` refers only to objects that can lie in the frame.
  bool IsInFrame(FunctionId function, LocalId local) const;
  bool IsReturned(FunctionId function, LocalId local) const {
    return is_returned_[webs_[function][local]];
  }
  bool MayEscape(FunctionId function, LocalId param) const;
  bool FillsResult(FunctionId function) const;

 private:
  using FactId = uint32_t;
  /// A web's two facts have this number and the next.
  using WebId = FactId;
  static constexpr WebId kNoWeb = ~WebId{0};

  struct Implication {
    FactId fact;
    /// With none, the fact holds for the same reason as its premise.
    std::optional<Escape> reason;
  };

  struct Fact {
    /// Set once the fact holds.
    std::optional<Escape> reason;
    llvm::SmallVector<Implication, 0> implies;
  };

  /// A call whose result would be the caller's to place.
  struct Call {
    FunctionId caller;
    FunctionId callee;
    WebId result;
  };

  class Scanner;

  static FactId Escaping(WebId web) { return web; }
  static FactId OnHeap(WebId web) { return web + 1; }
  /// That a function returns a block, as its type says, and fills no place.
  static FactId ReturnsBlock(FunctionId function) { return function; }

  void FindWebs(FunctionId id);
  void KeepConventions();
  void KeepUnwantedResults();
  bool Holds(FactId fact) const { return facts_[fact].reason.has_value(); }
  /// Makes `fact` hold, and all that follows from it.
  void Establish(FactId fact, Escape reason);

  const Module& module_;
  const CallGraph& graph_;
  std::vector<Fact> facts_;
  /// For each local of each function.
  std::vector<std::vector<WebId>> webs_;
  std::vector<bool> is_returned_;
  std::vector<Call> calls_;
  /// What holds outright. A retain names no cause, so those come second.
  std::vector<std::pair<FactId, Escape>> causes_;
  std::vector<std::pair<FactId, Escape>> lesser_causes_;
};

}  // namespace refract::mir
