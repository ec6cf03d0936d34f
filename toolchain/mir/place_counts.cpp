#include "toolchain/mir/place_counts.h"

#include <utility>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "toolchain/mir/borrows.h"
#include "toolchain/mir/effects.h"
#include "toolchain/mir/emitter.h"
#include "toolchain/mir/graph.h"

namespace refract::mir {
namespace {

using Locals = llvm::SmallVector<LocalId, 2>;

Op LoadFor(Op store) {
  switch (store) {
    case Op::kSetField:
      return Op::kGetField;
    case Op::kSetElement:
      return Op::kGetElement;
    default:
      return Op::kGetGlobal;
  }
}

class CountPlacer {
 public:
  CountPlacer(Function& function, const Hazards& hazards)
      : function_(function),
        timeline_(function),
        lifetimes_(FindLifetimes(function, hazards, timeline_)) {}

  void Run() {
    // Newest first, which is the order in which the language ends variables.
    for (LocalId local = lifetimes_.size(); local-- > 0;) {
      function_.locals[local].is_owner = lifetimes_[local].is_owned;
      if (lifetimes_[local].is_owned) FindEnds(local);
    }
    BlockId block_count = function_.blocks.size();
    for (BlockId block = 0; block < block_count; ++block) Rewrite(block);
    for (BlockId block = 0; block < block_count; ++block) ReleaseOnEdges(block);
    if (function_.blocks.size() > block_count) SortBlocks(function_);
  }

 private:
  void FindEnds(LocalId local) {
    for (Segment segment : lifetimes_[local].range.segments()) {
      BlockId last = timeline_.BlockOf(segment.last);
      for (BlockId id = timeline_.BlockOf(segment.first); id < last; ++id) {
        FindEdgeEnds(local, id);
      }
      if (segment.last == timeline_.Exit(last).after()) {
        FindEdgeEnds(local, last);
      } else {
        ends_[segment.last].push_back(local);
      }
    }
  }

  /// `local` is live at the end of `from`, so it can end only on a branch.
  void FindEdgeEnds(LocalId local, BlockId from) {
    const Exit& exit = function_.blocks[from].exit;
    if (exit.kind != ExitKind::kBranch) return;
    for (BlockId target : exit.targets) {
      // A program that is stopping releases nothing.
      if (!lifetimes_[local].range.Contains(timeline_.Entry(target).before) &&
          function_.blocks[target].exit.kind != ExitKind::kUnreachable) {
        edge_ends_[{from, target}].push_back(local);
      }
    }
  }

  void Rewrite(BlockId id) {
    Block& block = function_.blocks[id];
    std::vector<Instr> instrs = std::move(block.instrs);
    written_.clear();
    written_.reserve(instrs.size());
    span_ = instrs.empty() ? block.exit.span : instrs.front().span;
    scope_ = instrs.empty() ? block.exit.scope : instrs.front().scope;
    ReleaseEnded(timeline_.Entry(id).after());
    for (auto [position, instr] : llvm::enumerate(instrs)) {
      bool is_final = position + 1 == instrs.size() &&
                      block.exit.kind == ExitKind::kUnreachable;
      Rewrite(std::move(instr), timeline_.At(id, position), is_final);
    }

    span_ = block.exit.span;
    scope_ = block.exit.scope;
    if (block.exit.kind == ExitKind::kReturn && block.exit.value != kNoLocal) {
      Take(block.exit.value, timeline_.Exit(id));
      ReleaseEnded(timeline_.Exit(id).before);
    }
    block.instrs = std::move(written_);
  }

  void Rewrite(Instr instr, Step step, bool is_final) {
    span_ = instr.span;
    scope_ = instr.scope;
    Origin origin = OriginOf(instr);
    LocalId result = instr.result;
    bool is_owned = result != kNoLocal && lifetimes_[result].is_owned;
    for (auto [position, operand] : llvm::enumerate(instr.operands)) {
      if (origin == Origin::kSame ? is_owned
                                  : Consumes(function_, instr, position)) {
        Take(operand, step);
      }
    }
    ReleaseEnded(step.before);

    LocalId replaced =
        OverwritesReference(function_, instr) ? LoadReplaced(instr) : kNoLocal;
    if (instr.op != Op::kKeepAlive) written_.push_back(std::move(instr));
    if (is_final) return;
    if (replaced != kNoLocal) Count(Op::kRelease, replaced);
    if (is_owned && origin == Origin::kPart) Count(Op::kRetain, result);
    ReleaseEnded(step.during());
    ReleaseEnded(step.after());
  }

  /// Gives the instruction at `step` a count on the references of `local`.
  void Take(LocalId local, Step step) {
    if (!function_.locals[local].type->is_counted) return;
    LocalId holder = lifetimes_[local].holder;
    if (lifetimes_[holder].is_static) return;
    if (auto ending = ends_.find(step.before); ending != ends_.end()) {
      LocalId* moved = llvm::find(ending->second, holder);
      if (moved != ending->second.end()) {
        ending->second.erase(moved);
        return;
      }
    }
    Count(Op::kRetain, local);
  }

  LocalId LoadReplaced(const Instr& store) {
    Instr load = store;
    load.op = LoadFor(store.op);
    const Type* type = function_.locals[load.operands.pop_back_val()].type;
    load.result = function_.locals.size();
    function_.locals.push_back({.type = type, .scope = store.scope});
    written_.push_back(std::move(load));
    return written_.back().result;
  }

  void ReleaseEnded(Point point) {
    auto ending = ends_.find(point);
    if (ending == ends_.end()) return;
    for (LocalId local : ending->second) Count(Op::kRelease, local);
  }

  void Count(Op op, LocalId local) {
    Instr& instr = written_.emplace_back(MakeInstr(op, local));
    instr.span = span_;
    instr.scope = scope_;
  }

  void ReleaseOnEdges(BlockId from) {
    Exit exit = function_.blocks[from].exit;
    span_ = exit.span;
    scope_ = exit.scope;
    for (auto [position, target] : llvm::enumerate(exit.targets)) {
      auto ending = edge_ends_.find({from, target});
      if (ending == edge_ends_.end()) continue;
      written_.clear();
      for (LocalId local : ending->second) Count(Op::kRelease, local);
      if (timeline_.predecessors()[target].size() == 1) {
        std::vector<Instr>& instrs = function_.blocks[target].instrs;
        instrs.insert(instrs.begin(), written_.begin(), written_.end());
        continue;
      }
      function_.blocks[from].exit.targets[position] = function_.blocks.size();
      function_.blocks.push_back({.instrs = written_,
                                  .exit = {.kind = ExitKind::kJump,
                                           .targets = {target},
                                           .scope = scope_,
                                           .span = span_}});
    }
  }

  Function& function_;
  Timeline timeline_;
  std::vector<Lifetime> lifetimes_;
  /// The owning locals whose lives end at each point, and on each edge.
  llvm::DenseMap<Point, Locals> ends_;
  llvm::DenseMap<std::pair<BlockId, BlockId>, Locals> edge_ends_;

  std::vector<Instr> written_;
  Span span_;
  ScopeId scope_ = 0;
};

}  // namespace

void PlaceCounts(Function& function, const Hazards& hazards) {
  CountPlacer(function, hazards).Run();
}

}  // namespace refract::mir
