#include "host/scene/jacobi.h"

#include <cmath>

namespace sateen {
namespace {

void turn(double& a, double& b, double cosine, double sine) {
  const double first = cosine * a - sine * b;
  b = sine * a + cosine * b;
  a = first;
}

// One Jacobi rotation, which clears an entry off the diagonal.
void clear_entry(Mat4& matrix, Mat4& vectors, int p, int q) {
  if (std::abs(matrix[p][q]) <= 1e-17 * (std::abs(matrix[p][p]) + std::abs(matrix[q][q]))) return;
  const double ratio = (matrix[q][q] - matrix[p][p]) / (2 * matrix[p][q]);
  const double tangent = std::copysign(1.0, ratio) / (std::abs(ratio) + std::sqrt(ratio * ratio + 1));
  const double cosine = 1 / std::sqrt(tangent * tangent + 1);
  for (int k = 0; k < 4; ++k) turn(matrix[k][p], matrix[k][q], cosine, tangent * cosine);
  for (int k = 0; k < 4; ++k) {
    turn(matrix[p][k], matrix[q][k], cosine, tangent * cosine);
    turn(vectors[p][k], vectors[q][k], cosine, tangent * cosine);
  }
}

}  // namespace

Mat4 diagonalise(Mat4& matrix) {
  constexpr int kSweeps = 8;  // the error squares with each
  Mat4 vectors{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (int p = 0; p < 3; ++p) {
      for (int q = p + 1; q < 4; ++q) clear_entry(matrix, vectors, p, q);
    }
  }
  return vectors;
}

}  // namespace sateen
