#include "host/engine/device_choice.h"

#include <fmt/format.h>

#include <charconv>

#include "cuda/device.h"
#include "sateen/error.h"

namespace sateen {
namespace {

int gpu_index(const std::string& device) {
  if (device == "cuda") return 0;
  const std::string_view prefix = "cuda:";
  int index = -1;
  if (device.starts_with(prefix)) {
    const char* end = device.data() + device.size();
    if (std::from_chars(device.data() + prefix.size(), end, index).ptr != end) index = -1;
  }
  if (index < 0) throw Error(fmt::format("unknown device \"{}\"; use auto, cpu, cuda or cuda:N", device));
  return index;
}

}  // namespace

std::optional<int> choose_gpu(const std::string& device) {
  if (device == "cpu") return std::nullopt;
  if (device == "auto") return find_cuda_devices().count > 0 ? std::optional(0) : std::nullopt;
  const int index = gpu_index(device);
  const CudaDevices found = find_cuda_devices();
  if (found.count == 0) {
    throw Error(fmt::format("device \"{}\" is not available: {}; use the device cpu or auto", device, found.why_none));
  }
  if (index >= found.count) {
    throw Error(fmt::format("device \"{}\" is not there; use cuda:0 up to cuda:{}", device, found.count - 1));
  }
  return index;
}

}  // namespace sateen
