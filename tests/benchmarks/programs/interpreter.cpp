// The twin of interpreter.psm.

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace {

enum class Op : uint8_t {
  kPush,
  kLoad,
  kStore,
  kAdd,
  kMultiply,
  kHalve,
  kOdd,
  kLess,
  kJump,
  kJumpIfZero,
  kHalt,
};

struct Instruction {
  Op op;
  int operand;
};

int64_t Pop(std::vector<int64_t>& stack) {
  int64_t top = stack.back();
  stack.pop_back();
  return top;
}

int64_t Run(const std::vector<Instruction>& code) {
  std::vector<int64_t> slots(3);
  std::vector<int64_t> stack;
  for (int at = 0;;) {
    const Instruction& instruction = code[at++];
    switch (instruction.op) {
      case Op::kPush:
        stack.push_back(instruction.operand);
        break;
      case Op::kLoad:
        stack.push_back(slots[instruction.operand]);
        break;
      case Op::kStore:
        slots[instruction.operand] = Pop(stack);
        break;
      case Op::kAdd: {
        int64_t right = Pop(stack);
        stack.back() += right;
        break;
      }
      case Op::kMultiply: {
        int64_t right = Pop(stack);
        stack.back() *= right;
        break;
      }
      case Op::kHalve:
        stack.back() /= 2;
        break;
      case Op::kOdd:
        stack.back() &= 1;
        break;
      case Op::kLess: {
        int64_t right = Pop(stack);
        stack.back() = stack.back() < right ? 1 : 0;
        break;
      }
      case Op::kJump:
        at = instruction.operand;
        break;
      case Op::kJumpIfZero:
        if (Pop(stack) == 0) at = instruction.operand;
        break;
      case Op::kHalt:
        return slots[2];
    }
  }
}

std::vector<Instruction> Assemble(const std::string& text) {
  std::vector<Instruction> code;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    auto op = static_cast<Op>(std::string_view("plsamhocjzq").find(word[0]));
    code.push_back({op, word.size() > 1 ? std::stoi(word.substr(1)) : 0});
  }
  return code;
}

}  // namespace

int main() {
  std::cout
      << Run(Assemble(
             "l0 p80000 c z34 l0 p1 a s0 l0 s1 p1 l1 c z0 l2 p1 a s2 l1 o z28 "
             "l1 p3 m p1 a s1 j10 l1 h s1 j10 q q q"))
      << '\n';
}
