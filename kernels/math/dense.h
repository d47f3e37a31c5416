// A small dense system, for one thread.
#pragma once

#include "kernels/math/scalar.h"

namespace sateen {

// Symmetric, with its lower triangle stored row by row.
struct DenseSystem {
  double* matrix;
  double* side;
  int size;

  [[nodiscard]] SATEEN_FN double* row(int i) const { return matrix + i * (i + 1) / 2; }
};

SATEEN_FN int entries_of_dense(int size) { return size * (size + 1) / 2; }

// One row of L, where the matrix is L L^T. Leading zeros stay zero, so unknowns that do not meet cost little.
SATEEN_FN void factor_row(const DenseSystem& system, int i, double least_pivot) {
  double* own = system.row(i);
  int first = 0;
  while (first < i && own[first] == 0) ++first;
  for (int j = first; j <= i; ++j) {
    const double* other = system.row(j);
    double sum = own[j];
    for (int k = first; k < j; ++k) sum -= own[k] * other[k];
    own[j] = j < i ? sum / other[j] : sqrt(max(sum, least_pivot));
  }
}

// Leaves the solution in `side`. No true pivot is below `least_pivot`, so one that is has been lost to rounding.
SATEEN_FN void solve_in_place(const DenseSystem& system, double least_pivot) {
  double* x = system.side;
  for (int i = 0; i < system.size; ++i) {
    factor_row(system, i, least_pivot);
    for (int k = 0; k < i; ++k) x[i] -= system.row(i)[k] * x[k];
    x[i] /= system.row(i)[i];
  }
  for (int i = system.size - 1; i >= 0; --i) {
    x[i] /= system.row(i)[i];
    for (int k = 0; k < i; ++k) x[k] -= system.row(i)[k] * x[i];
  }
}

}  // namespace sateen
