#pragma once

#include <optional>
#include <string>

namespace sateen {

// The GPU that "auto", "cpu", "cuda" or "cuda:N" comes to; none for the CPU. Throws for a GPU that is not there.
std::optional<int> choose_gpu(const std::string& device);

}  // namespace sateen
