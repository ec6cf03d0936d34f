// The twin of linked_list.psm.

#include <cstdint>
#include <iostream>
#include <memory>
#include <utility>

namespace {

struct Node {
  int value;
  std::unique_ptr<Node> next;
};

class Chain {
 public:
  void Prepend(int value) {
    head_ = std::make_unique<Node>(value, std::move(head_));
  }

  void Reverse() {
    std::unique_ptr<Node> rest = std::move(head_);
    while (rest) {
      std::unique_ptr<Node> node = std::move(rest);
      rest = std::exchange(node->next, std::move(head_));
      head_ = std::move(node);
    }
  }

  void Thin(int divisor) {
    for (Node* node = head_.get(); node && node->next;) {
      if (node->next->value % divisor == 0) {
        node->next = std::move(node->next->next);
      } else {
        node = node->next.get();
      }
    }
  }

  uint32_t Checksum() const {
    uint32_t total = 0;
    for (const Node* node = head_.get(); node; node = node->next.get()) {
      total = total * 31 + node->value;
    }
    return total;
  }

  void Clear() {
    while (head_) head_ = std::move(head_->next);
  }

 private:
  std::unique_ptr<Node> head_;
};

}  // namespace

int main() {
  uint32_t total = 0;
  for (int round = 0; round < 1000; ++round) {
    Chain chain;
    for (int value = 0; value < 10000; ++value) chain.Prepend(value + round);
    for (int divisor = 5; divisor <= 7; ++divisor) {
      chain.Reverse();
      chain.Thin(divisor);
      total += chain.Checksum();
    }
    chain.Clear();
  }
  std::cout << total << '\n';
}
