// Which devices an engine runs on, and what it keeps of each when its worlds are built anew.
#pragma once

#include <map>

#include "host/engine/engine.h"
#include "host/engine/vault.h"

namespace sateen {

// Empty for the CPU. Throws Error for an unknown name, or a GPU that is not there.
std::vector<int> choose_gpus(const std::string& device);
// The first of those.
std::optional<int> choose_gpu(const std::string& device);

// The room that the lists of some worlds came to need.
struct ListSizes {
  std::array<int, kListCount> capacities{};
  int vertices = 0;
};

// What one group of worlds works with.
struct Device {
  std::shared_ptr<Executor> executor;
  std::shared_ptr<Vault> vault;
  std::shared_ptr<ListSizes> sizes;  // of the group before it; null where there is no telling which that was
  bool is_gpu = false;
};

inline constexpr int kCpu = -1;

// One engine at a time may step on it.
class Hardware {
 public:
  explicit Hardware(EngineOptions options) : options_(std::move(options)) {}

  // Empty for the CPU.
  [[nodiscard]] std::vector<int> gpus_for(std::int64_t vertices) const;
  [[nodiscard]] std::unique_ptr<Executor> make_executor(int gpu, int cpu_threads) const;
  // A GPU keeps its executor, and with it its memory.
  Device device(int gpu, int cpu_threads, bool has_many_worlds);

 private:
  EngineOptions options_;
  std::mutex mutex_;
  std::map<int, Device> devices_;
};

}  // namespace sateen
