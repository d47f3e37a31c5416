// Eigenvectors of a small symmetric matrix, by Jacobi's method.
#pragma once

#include <array>

namespace sateen {

using Mat4 = std::array<std::array<double, 4>, 4>;

// Leaves the eigenvalues on the diagonal, and returns their vectors: the rows of a rotation. A 3x3 matrix may be
// padded with zeros.
Mat4 diagonalise(Mat4& matrix);

}  // namespace sateen
