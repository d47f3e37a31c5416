#include "host/engine/hardware.h"

#include <fmt/format.h>

#include <charconv>
#include <numeric>
#include <ranges>

#include "cuda/device.h"
#include "host/engine/cpu/cpu_executor.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// An estimate, as no GPU has been timed: a substep's chain of launches takes about half a millisecond however little
// they do, in which a few cores step this many vertices.
constexpr std::int64_t kLeastVerticesForGpu = 2000;

std::vector<int> listed_gpus(const std::string& device) {
  if (device == "cuda") return {0};
  const std::string_view prefix = "cuda:";
  std::vector<int> gpus;
  const std::string_view list = device.starts_with(prefix) ? std::string_view(device).substr(prefix.size()) : "";
  for (const auto word : std::views::split(list, ',')) {
    int index = -1;
    const bool is_whole =
        std::from_chars(word.data(), word.data() + word.size(), index).ptr == word.data() + word.size();
    gpus.push_back(is_whole && std::ranges::count(gpus, index) == 0 ? index : -1);
  }
  if (gpus.empty() || std::ranges::min(gpus) < 0) {
    throw Error(fmt::format(
        "unknown device \"{}\"; use auto, cpu, cuda or cuda:N, or for several GPUs cuda:all or such as cuda:0,1",
        device));
  }
  return gpus;
}

}  // namespace

std::vector<int> choose_gpus(const std::string& device) {
  if (device == "cpu") return {};
  if (device == "auto") return find_cuda_devices().count > 0 ? std::vector{0} : std::vector<int>{};
  std::vector<int> gpus = device == "cuda:all" ? std::vector<int>{} : listed_gpus(device);
  const CudaDevices found = find_cuda_devices();
  if (found.count == 0) {
    throw Error(fmt::format("device \"{}\" is not available: {}; use the device cpu or auto", device, found.why_none));
  }
  if (gpus.empty()) {
    gpus.resize(found.count);
    std::iota(gpus.begin(), gpus.end(), 0);
  }
  if (std::ranges::max(gpus) >= found.count) {
    throw Error(fmt::format("device \"{}\" is not there; use cuda:0 up to cuda:{}", device, found.count - 1));
  }
  return gpus;
}

std::optional<int> choose_gpu(const std::string& device) {
  const std::vector<int> gpus = choose_gpus(device);
  return gpus.empty() ? std::nullopt : std::optional(gpus.front());
}

std::vector<int> Hardware::gpus_for(std::int64_t vertices) const {
  const std::string& device = options_.device;
  if (device == "auto" && vertices < kLeastVerticesForGpu && !options_.make_executor) return {};
  if (!options_.make_executor) return choose_gpus(device);
  return device.starts_with("cuda") ? listed_gpus(device) : std::vector{0};
}

std::unique_ptr<Executor> Hardware::make_executor(int gpu, int cpu_threads) const {
  if (gpu == kCpu) return make_cpu_executor(instruction_set(options_.simd), cpu_threads);
  if (options_.make_executor) return options_.make_executor(gpu);
  return make_cuda_executor({gpu, options_.graphs, options_.time_stages, options_.graphs});
}

Device Hardware::device(int gpu, int cpu_threads, bool has_many_worlds) {
  const std::scoped_lock lock(mutex_);
  if (!devices_.contains(gpu)) {
    devices_[gpu] = {gpu == kCpu ? nullptr : make_executor(gpu, 1), std::make_shared<Vault>(make_executor(gpu, 1)),
                     std::make_shared<ListSizes>(), gpu != kCpu};
  }
  Device device = devices_[gpu];
  if (gpu != kCpu) return device;
  device.executor = make_executor(gpu, cpu_threads);
  if (!has_many_worlds) device.sizes.reset();
  return device;
}

}  // namespace sateen
