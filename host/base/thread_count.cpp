#include "host/base/thread_count.h"

#include <oneapi/tbb/info.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

namespace sateen {
namespace {

// No quota reads as "max" or as -1.
std::optional<double> quota_in(const std::filesystem::path& folder) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

// Lines are "id:controllers:path", and version 2 names no controllers.
std::optional<double> own_quota() {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    if (auto quota = cgroup_quota(std::filesystem::path("/sys/fs/cgroup") / controllers, path)) return quota;
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> cgroup_quota(const std::filesystem::path& mount, const std::filesystem::path& group) {
  std::filesystem::path folder = mount;
  std::optional<double> tightest = quota_in(folder);
  for (const std::filesystem::path& part : group.relative_path()) {
    folder /= part;
    if (const auto quota = quota_in(folder)) tightest = std::min(*quota, tightest.value_or(*quota));
  }
  return tightest;
}

int thread_count(int wanted) {
  const int allowed = tbb::info::default_concurrency();
  if (wanted > 0) return std::min(wanted, allowed);
  return std::clamp(static_cast<int>(std::ceil(std::min<double>(own_quota().value_or(allowed), allowed))), 1, allowed);
}

}  // namespace sateen
