// Arrays as arguments and results. Results are made with the GIL held.
#pragma once

#include <nanobind/ndarray.h>

#include <initializer_list>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "host/python/bindings.h"

namespace sateen::python {

// An argument in the host's memory, in C order. An extent of -1 is free.
template <class T, nb::ssize_t... kExtents>
using Input = nb::ndarray<const T, nb::shape<kExtents...>, nb::c_contig, nb::device::cpu>;
using IndexInput = Input<int, -1>;

template <class... Traits>
auto span_of(const nb::ndarray<Traits...>& array) {
  return std::span(array.data(), array.size());
}

inline Vec3d vector_at(const double* values) { return {values[0], values[1], values[2]}; }

// From x, y, z and a unit quaternion as w, x, y, z.
inline Pose pose_from(const double* values) { return {{values[3], vector_at(values + 4)}, vector_at(values)}; }

inline void append(std::vector<double>& values, const Vec3d& vector) {
  values.insert(values.end(), {vector.x, vector.y, vector.z});
}

inline void append(std::vector<double>& values, const Pose& pose) {
  append(values, pose.position);
  values.push_back(pose.rotation.w);
  append(values, pose.rotation.axis);
}

// A Python object that keeps `memory` alive.
inline nb::capsule owner_of(std::shared_ptr<const void> memory) {
  using Held = std::shared_ptr<const void>;
  return {new Held(std::move(memory)), [](void* held) noexcept { delete static_cast<Held*>(held); }};
}

// The stubs take a result's type from its signature.
template <class T>
using NumPy = nb::ndarray<nb::numpy, T>;

// On the host or on a GPU.
template <class T>
using AnyArray = nb::typed<nb::object, NumPy<T>>;

// It takes the values over.
template <class T>
NumPy<T> to_numpy(std::vector<T> values, std::initializer_list<std::size_t> shape) {
  const auto held = std::make_shared<std::vector<T>>(std::move(values));
  return NumPy<T>(held->data(), shape, owner_of(held));
}

template <class T>
NumPy<T> to_numpy(std::vector<T> values) {
  const std::size_t count = values.size();
  return to_numpy(std::move(values), {count});
}

// A read-only view that keeps its memory alive: a NumPy array if `gpu` is -1, and otherwise a DLPack one.
template <class T>
AnyArray<const T> view_of(const std::shared_ptr<const T>& data, std::initializer_list<std::size_t> shape, int gpu) {
  const nb::capsule owner = owner_of(data);
  if (gpu < 0) return nb::ndarray<nb::numpy, const T>(data.get(), shape, owner).cast(nb::rv_policy::reference);
  return nb::ndarray<nb::array_api, const T>(data.get(), shape, owner, {}, nb::dtype<T>(), nb::device::cuda::value, gpu)
      .cast(nb::rv_policy::reference);
}

}  // namespace sateen::python
