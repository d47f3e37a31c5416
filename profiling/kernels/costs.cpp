#include "profiling/kernels/costs.h"

#include <nlohmann/json.hpp>

#include "host/formats/field.h"
#include "host/formats/json_text.h"

namespace sateen::kernel_bench {

std::string_view costs_json() {
  return
#include "costs.inc"
      ;
}

std::map<std::string, Cost> declared_costs() {
  constexpr std::string_view kName = "costs.json";
  constexpr Limits kAmount{0, 1e15};
  const nlohmann::json document = parse_json(costs_json(), kName);
  const Field kernels = Field(document, kName)["kernels"];
  std::map<std::string, Cost> costs;
  for (const std::string_view name : kernels.keys()) {
    costs[std::string(name)] = {kernels[name]["bytes"].number(kAmount), kernels[name]["flops"].number(kAmount)};
  }
  return costs;
}

}  // namespace sateen::kernel_bench
