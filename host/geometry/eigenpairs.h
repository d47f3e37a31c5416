// Keeps Eigen, which is slow to compile, in one file.
#pragma once

#include <array>

namespace sateen {

template <int kSize>
using Square = std::array<std::array<double, kSize>, kSize>;

template <int kSize>
struct Eigenpairs {
  std::array<double, kSize> values;  // rising
  Square<kSize> vectors;
};

// Of a symmetric matrix of size 3 or 4.
template <int kSize>
Eigenpairs<kSize> eigenpairs(const Square<kSize>& matrix);

}  // namespace sateen
