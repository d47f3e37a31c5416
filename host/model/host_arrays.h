#pragma once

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

}  // namespace sateen
