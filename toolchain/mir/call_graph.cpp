#include "toolchain/mir/call_graph.h"

#include "llvm/ADT/GraphTraits.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/STLExtras.h"

template <>
struct llvm::GraphTraits<const refract::mir::CallGraph::Node*> {
  using NodeRef = const refract::mir::CallGraph::Node*;
  using ChildIteratorType = std::vector<NodeRef>::const_iterator;

  // NOLINTNEXTLINE(readability-identifier-naming): LLVM chose the name.
  static NodeRef getEntryNode(NodeRef root) { return root; }
  static auto child_begin(NodeRef node) { return node->callees.begin(); }
  static auto child_end(NodeRef node) { return node->callees.end(); }
};

namespace refract::mir {

CallGraph::CallGraph(const Module& module)
    : nodes_(module.functions.size() + 1) {
  for (auto [id, function] : llvm::enumerate(module.functions)) {
    ids_[&function] = id;
    nodes_.back().callees.push_back(&nodes_[id]);
  }
  for (auto [function, node] : llvm::zip(module.functions, nodes_)) {
    for (const Block& block : function.blocks) {
      for (const Instr& instr : block.instrs) {
        if (instr.op != Op::kCall) continue;
        node.callees.push_back(&nodes_[IdOf(*instr.callee)]);
      }
    }
  }

  const Node* root = &nodes_.back();
  for (auto group = llvm::scc_begin(root); !group.isAtEnd(); ++group) {
    for (const Node* node : *group) {
      order_.push_back(node - nodes_.data());
      nodes_[order_.back()].is_recursive = group.hasCycle();
    }
  }
  order_.pop_back();
}

}  // namespace refract::mir
