// The twin of expression_tree.psm.

#include <cstdint>
#include <iostream>
#include <memory>
#include <utility>

#include "seeded.h"

namespace {

enum class Kind : uint8_t { kNumber, kVariable, kNegation, kSum, kProduct };

struct Node;
using Expression = std::shared_ptr<const Node>;

struct Node {
  Kind kind;
  uint32_t value;
  Expression left;
  Expression right;
};

Expression Number(uint32_t value) {
  return std::make_shared<Node>(Kind::kNumber, value, nullptr, nullptr);
}

Expression Make(Kind kind, Expression left = {}, Expression right = {}) {
  return std::make_shared<Node>(kind, 0, std::move(left), std::move(right));
}

Expression Generate(Random& random, int depth) {
  int choice = depth == 0 ? random.Below(2) : 2 + random.Below(5);
  if (choice == 0) return Number(random.Below(100));
  if (choice == 1) return Make(Kind::kVariable);
  Expression left = Generate(random, depth - 1);
  if (choice == 2) return Make(Kind::kNegation, std::move(left));
  Expression right = Generate(random, depth - 1);
  return Make(choice < 5 ? Kind::kSum : Kind::kProduct, std::move(left),
              std::move(right));
}

Expression Derivative(const Node& node) {
  switch (node.kind) {
    case Kind::kNumber:
      return Number(0);
    case Kind::kVariable:
      return Number(1);
    case Kind::kNegation:
      return Make(Kind::kNegation, Derivative(*node.left));
    case Kind::kSum:
      return Make(Kind::kSum, Derivative(*node.left), Derivative(*node.right));
    default:
      return Make(Kind::kSum,
                  Make(Kind::kProduct, Derivative(*node.left), node.right),
                  Make(Kind::kProduct, node.left, Derivative(*node.right)));
  }
}

uint32_t Evaluate(const Node& node, uint32_t x) {
  switch (node.kind) {
    case Kind::kNumber:
      return node.value;
    case Kind::kVariable:
      return x;
    case Kind::kNegation:
      return -Evaluate(*node.left, x);
    case Kind::kSum:
      return Evaluate(*node.left, x) + Evaluate(*node.right, x);
    default:
      return Evaluate(*node.left, x) * Evaluate(*node.right, x);
  }
}

}  // namespace

int main() {
  Random random;
  uint32_t checksum = 0;
  for (int round = 0; round < 600; ++round) {
    Expression slope = Derivative(*Generate(random, 12));
    for (uint32_t x = 0; x < 4; ++x)
      checksum = checksum * 31 + Evaluate(*slope, x);
  }
  std::cout << checksum << '\n';
}
