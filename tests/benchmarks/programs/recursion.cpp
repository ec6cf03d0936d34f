// The twin of recursion.psm.

#include <iostream>

namespace {

int Fibonacci(int n) {
  if (n < 2) return n;
  return Fibonacci(n - 1) + Fibonacci(n - 2);
}

int Takeuchi(int x, int y, int z) {
  if (y >= x) return z;
  return Takeuchi(Takeuchi(x - 1, y, z), Takeuchi(y - 1, z, x),
                  Takeuchi(z - 1, x, y));
}

}  // namespace

int main() {
  std::cout << Fibonacci(38) << '\n';
  std::cout << Takeuchi(34, 22, 12) << '\n';
}
