#include "host/apps/bench/machine.h"

#include <malloc.h>
#include <sys/utsname.h>

#include <cstdlib>
#include <fstream>

#include "cuda/device.h"
#include "host/base/thread_count.h"
#include "host/engine/cpu/instruction_sets.h"

namespace sateen::bench {
namespace {

// From a file of "key: value" lines; empty if it has none such.
std::string value_in(const char* file, std::string_view key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t start = line.find_first_not_of(" \t:", key.size());
    if (line.starts_with(key) && start != std::string::npos) return line.substr(start);
  }
  return {};
}

// The files count in kB.
std::size_t bytes_in(const char* file, std::string_view key) {
  return 1024 * std::strtoull(value_in(file, key).c_str(), nullptr, 10);
}

std::size_t resident_peak() { return bytes_in("/proc/self/status", "VmHWM"); }

// ARM's kernels name no model.
std::string cpu_model() {
  const std::string model = value_in("/proc/cpuinfo", "model name");
  utsname system{};
  return model.empty() && uname(&system) == 0 ? system.machine : model;
}

}  // namespace

Machine describe_machine(std::optional<int> gpu) {
  return {cpu_model(),
          thread_count(0),
          bytes_in("/proc/meminfo", "MemTotal"),
          instruction_set("auto").name,
          gpu ? make_cuda_executor({.device = *gpu})->description() : "",
          driver_description()};
}

PeakMemory::PeakMemory() {
#ifdef __GLIBC__
  malloc_trim(0);  // or what an earlier case freed would count
#endif
  // Writing 5 lowers the peak to what is resident now.
  if (!(std::ofstream("/proc/self/clear_refs") << 5 << std::flush)) stale_peak_ = resident_peak();
}

std::optional<std::size_t> PeakMemory::bytes() const {
  const std::size_t peak = resident_peak();
  return peak > stale_peak_ ? std::optional(peak) : std::nullopt;
}

}  // namespace sateen::bench
