// The twin of trees.psm.

#include <cstdint>
#include <iostream>
#include <memory>

namespace {

struct Node {
  int key;
  std::unique_ptr<Node> left = nullptr;
  std::unique_ptr<Node> right = nullptr;
};

std::unique_ptr<Node> Complete(int depth) {
  if (depth == 0) return std::make_unique<Node>(1);
  return std::make_unique<Node>(depth, Complete(depth - 1),
                                Complete(depth - 1));
}

int64_t Sum(const Node& node) {
  int64_t total = node.key;
  if (node.left) total += Sum(*node.left);
  if (node.right) total += Sum(*node.right);
  return total;
}

void Insert(Node& node, int key) {
  if (key < node.key) {
    if (node.left) {
      Insert(*node.left, key);
    } else {
      node.left = std::make_unique<Node>(key);
    }
  } else if (key > node.key) {
    if (node.right) {
      Insert(*node.right, key);
    } else {
      node.right = std::make_unique<Node>(key);
    }
  }
}

}  // namespace

int main() {
  int64_t total = 0;
  for (int round = 0; round < 300; ++round) total += Sum(*Complete(14));
  std::cout << total << '\n';

  Node root{.key = 32768};
  uint32_t random = 1;
  for (int round = 0; round < 2000000; ++round) {
    random = random * 1664525 + 1013904223;
    Insert(root, static_cast<int>(random >> 16));
  }
  std::cout << Sum(root) << '\n';
}
