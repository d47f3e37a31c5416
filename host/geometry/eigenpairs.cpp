#include "host/geometry/eigenpairs.h"

#include <Eigen/Eigenvalues>

namespace sateen {

template <int kSize>
Eigenpairs<kSize> eigenpairs(const Square<kSize>& matrix) {
  using Matrix = Eigen::Matrix<double, kSize, kSize>;
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(
      Matrix::NullaryExpr([&](Eigen::Index i, Eigen::Index j) { return matrix[i][j]; }));
  Eigenpairs<kSize> pairs{};
  for (int k = 0; k < kSize; ++k) {
    pairs.values[k] = solver.eigenvalues()[k];
    for (int i = 0; i < kSize; ++i) pairs.vectors[k][i] = solver.eigenvectors()(i, k);
  }
  return pairs;
}

template Eigenpairs<3> eigenpairs<3>(const Square<3>&);
template Eigenpairs<4> eigenpairs<4>(const Square<4>&);

}  // namespace sateen
