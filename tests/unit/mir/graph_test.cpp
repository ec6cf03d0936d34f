// The passes that need no program: block order, live ranges and the verifier.

#include "toolchain/mir/graph.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <initializer_list>
#include <string>

#include "toolchain/mir/emitter.h"
#include "toolchain/mir/live_range.h"
#include "toolchain/mir/verify.h"

namespace refract::mir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Targets = llvm::SmallVector<BlockId, 2>;

const Type kBool = {.kind = TypeKind::kBool};

/// Empty blocks with these edges. A block's `scope` remembers its position.
Function Graph(std::initializer_list<Targets> edges) {
  Function function;
  for (const Targets& targets : edges) {
    ScopeId position = function.blocks.size();
    function.blocks.push_back(
        {.exit = {.targets = targets, .scope = position}});
  }
  return function;
}

Instr Define(LocalId local) {
  Instr instr = MakeInstr(Op::kConstant, {});
  instr.result = local;
  return instr;
}

TEST(SortBlocks, PutsALoopBeforeItsEndAndDropsWhatIsUnreached) {
  Function function = Graph({{4}, {}, {1}, {4}, {3, 1}});
  SortBlocks(function);
  std::vector<ScopeId> order;
  order.reserve(function.blocks.size());
  for (const Block& block : function.blocks) order.push_back(block.exit.scope);
  EXPECT_THAT(order, ElementsAre(0, 4, 3, 1));
  EXPECT_THAT(function.blocks[1].exit.targets, ElementsAre(2, 3));
}

TEST(LiveRange, CoversALoopThatUsesAnOuterValue) {
  Function function = Graph({{1}, {2, 3}, {1}, {}});
  Timeline timeline(function);
  LiveRange range =
      timeline.RangeOf(timeline.Entry(0).after(), timeline.Exit(1).before);
  EXPECT_FALSE(range.Contains(timeline.Entry(0).before));
  EXPECT_TRUE(range.Contains(timeline.Exit(2).after()));
  EXPECT_FALSE(range.Contains(timeline.Entry(3).before));
}

TEST(LiveRange, HasAGapBeforeAnAssignment) {
  Function function = Graph({{1}, {2, 3}, {1}, {}});
  Timeline timeline(function);
  LiveRange range =
      timeline.RangeOf({timeline.Entry(0).after(), timeline.Exit(2).before},
                       timeline.Exit(1).before);
  Point gap = timeline.Entry(2).during();
  EXPECT_FALSE(range.ContainsAny({gap, timeline.Entry(3).before}));
  EXPECT_TRUE(range.ContainsAny({gap, timeline.Exit(2).after()}));
}

TEST(Verify, WantsAnAssignmentOnEveryPathAndOneForATemporary) {
  Function function = Graph({{1, 2}, {3}, {3}, {}});
  function.locals.push_back({.type = &kBool});
  function.blocks[3].instrs.push_back(MakeInstr(Op::kKeepAlive, 0U));
  auto fault = [&] { return llvm::toString(Verify(function)); };

  function.blocks[1].instrs.push_back(Define(0));
  EXPECT_THAT(fault(), HasSubstr("used before it is assigned"));
  function.blocks[2].instrs.push_back(Define(0));
  EXPECT_THAT(fault(), HasSubstr("assigned twice"));
  function.locals[0].is_variable = true;
  EXPECT_EQ(fault(), "");
}

TEST(Verify, WantsSortedBlocks) {
  EXPECT_THAT(llvm::toString(Verify(Graph({{2}, {}, {1}}))),
              HasSubstr("reverse post-order"));
}

}  // namespace
}  // namespace refract::mir
