// The twin of matrix_multiply.psm.

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include "seeded.h"

namespace {

struct Matrix {
  int size;
  std::vector<double> cells;
};

Matrix Zeros(int size) {
  return {size, std::vector<double>(static_cast<size_t>(size) * size)};
}

Matrix ByRows(const Matrix& a, const Matrix& b) {
  int n = a.size;
  Matrix product = Zeros(n);
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < n; ++k) {
      double factor = a.cells[(i * n) + k];
      for (int j = 0; j < n; ++j) {
        product.cells[(i * n) + j] += factor * b.cells[(k * n) + j];
      }
    }
  }
  return product;
}

Matrix ByCells(const Matrix& a, const Matrix& b) {
  int n = a.size;
  Matrix product = Zeros(n);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      double sum = 0;
      for (int k = 0; k < n; ++k)
        sum += a.cells[(i * n) + k] * b.cells[(k * n) + j];
      product.cells[(i * n) + j] = sum;
    }
  }
  return product;
}

}  // namespace

int main() {
  Random random;
  double total = 0;
  for (int size = 200; size < 240; ++size) {
    Matrix a = Zeros(size);
    for (double& cell : a.cells) cell = random.Below(10);
    for (double cell : ByCells(a, ByRows(a, a)).cells) total += cell;
  }
  std::cout << static_cast<int64_t>(total) << '\n';
}
