// The computer that the checking runtime pretends to be. Tests change it to meet what users meet.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

namespace checked_cuda {

struct Machine {
  int driver_version = 13000;  // 0: no driver
  int devices = 2;
  int architecture = 90;
  bool has_code = true;                        // the build has code for that architecture
  bool protection_keys = true;                 // use them for new allocations, if the real processor has them
  std::size_t memory = std::size_t{8} << 30U;  // bytes, shared by the devices
  // If set, it runs a launch in place of the C++ compiler's code for that kernel.
  std::function<void(const void* kernel, unsigned blocks, unsigned threads,
                     std::span<const std::span<const std::byte>> arguments)>
      run_kernel{};
};

inline Machine machine;

// Bytes allocated and not yet freed.
std::size_t memory_in_use();

}  // namespace checked_cuda
