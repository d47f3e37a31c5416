// Arrays and streams of other libraries.
#include <fmt/core.h>

#include <cstring>

#include "cuda/foreign.h"
#include "host/python/arrays.h"
#include "sateen/error.h"

namespace sateen::python {
namespace {

using Foreign = nb::ndarray<nb::ro>;

void copy_bytes(const Foreign& array, const std::byte* from, std::span<std::byte> to) {
  const int device = array.device_type();
  if (device == nb::device::cpu::value || device == nb::device::cuda_host::value) {
    std::memcpy(to.data(), from, to.size());
  } else if (device == nb::device::cuda::value || device == nb::device::cuda_managed::value) {
    const nb::gil_scoped_release released;
    copy_from_gpu(array.device_id(), from, to);
  } else {
    throw Error(fmt::format("it is on a device of DLPack type {}; move it to the CPU or a CUDA GPU", device));
  }
}

// One copy takes all that lies between the array's lowest and highest element, and the strides stay.
nb::ndarray<nb::numpy> copy_to_host(const Foreign& array) {
  const std::vector<std::size_t> shape(array.shape_ptr(), array.shape_ptr() + array.ndim());
  const auto item = static_cast<std::int64_t>(array.itemsize());
  std::int64_t low = 0;
  std::int64_t high = 0;
  for (std::size_t axis = 0; axis < shape.size() && array.size() > 0; ++axis) {
    const std::int64_t reach = item * array.stride(axis) * static_cast<std::int64_t>(shape[axis] - 1);
    (reach < 0 ? low : high) += reach;
  }
  const auto bytes = std::make_shared<std::vector<std::byte>>(high - low + item);
  if (array.size() > 0) copy_bytes(array, static_cast<const std::byte*>(array.data()) + low, *bytes);
  return {bytes->data() - low, shape.size(), shape.data(), owner_of(bytes), array.stride_ptr(), array.dtype()};
}

}  // namespace

void bind_foreign_arrays(nb::module_& module) {
  module.def("copy_to_host", &copy_to_host);
  module.def("wait_for_stream", &wait_for_stream, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace sateen::python
