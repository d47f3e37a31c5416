#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "host/geometry/topology.h"
#include "kernels/data/view.h"

namespace sateen {

// Where the arrays that kernels/data/declaration.h declares lie before they are uploaded, or once they are saved.
struct OnHost {
  template <class T>
  using Array = std::vector<std::remove_const_t<T>>;
  using Lists = sateen::Lists;
};

template <class Array>
int size_of(const Array& array) {
  return static_cast<int>(array.size());
}

void resize_all(std::size_t size, auto&... arrays) { (arrays.resize(size), ...); }

// A negative index stands for none, or for a guide, and stays.
inline void shift(int& index, int by) { index += index < 0 ? 0 : by; }
inline void shift(std::span<int> indices, int by) {
  for (int& index : indices) shift(index, by);
}

}  // namespace sateen
