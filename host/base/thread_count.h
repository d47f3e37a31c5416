#pragma once

#include <filesystem>
#include <optional>

namespace sateen {

// The threads to use when `wanted` are asked for: never more than the process's affinity allows, and for 0, no more
// than its cgroup's quota either.
int thread_count(int wanted);

// The tightest CPU quota, in cores, on a cgroup (version 1 or 2) or any above it.
std::optional<double> cgroup_quota(const std::filesystem::path& mount, const std::filesystem::path& group);

}  // namespace sateen
