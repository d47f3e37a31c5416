// The bytes and flops that costs.json declares for each kernel.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace sateen::kernel_bench {

// For one item of a launch's extent.
struct Cost {
  double bytes = 0;
  double flops = 0;
};

std::string_view costs_json();
// By the kernel's name.
std::map<std::string, Cost> declared_costs();

}  // namespace sateen::kernel_bench
