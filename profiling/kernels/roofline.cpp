#include "profiling/kernels/roofline.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "host/engine/cpu/instruction_sets.h"

namespace sateen::kernel_bench {

void announce(const Peaks& peaks) {
  benchmark::AddCustomContext("instruction set", instruction_set("auto").name + ", on one thread");
  benchmark::AddCustomContext("peak arithmetic", fmt::format("{:.1f} GFLOP/s", peaks.flops / 1e9));
  for (const auto& [bytes, rate] : peaks.bandwidth) {
    benchmark::AddCustomContext(fmt::format("peak bandwidth over {:6.0f} KiB", bytes / 1024),
                                fmt::format("{:.1f} GB/s", rate / 1e9));
  }
}

benchmark::UserCounters roofline_counters(const Cost& cost, double items, double seconds, const Peaks& peaks) {
  const double bytes_per_second = cost.bytes * items / seconds;
  const double flops_per_second = cost.flops * items / seconds;
  return {{"items", items},
          {"seconds_per_item", seconds / items},
          {"bytes_per_item", cost.bytes},
          {"flops_per_item", cost.flops},
          {"bytes_per_second", bytes_per_second},
          {"flops_per_second", flops_per_second},
          {"share_of_bandwidth", bytes_per_second / peaks.bandwidth_for(cost.bytes * items)},
          {"share_of_arithmetic", flops_per_second / peaks.flops}};
}

bool RooflineReporter::ReportContext(const Context& context) {
  PrintBasicContext(&GetOutputStream(), context);
  GetOutputStream() << fmt::format("\n{:<26}{:<13}{:>7}{:>11}{:>10}{:>10}{:>8}{:>9}{:>10}  {}\n", "kernel", "scene",
                                   "items", "ns/item", "B/item", "flop/item", "GB/s", "GFLOP/s", "of roof", "roof");
  return true;
}

void RooflineReporter::ReportRuns(const std::vector<Run>& runs) {
  for (const Run& run : runs) {
    if (run.run_type == Run::RT_Aggregate && run.aggregate_name != "median") continue;
    const auto figure = [&](const char* name) { return run.counters.at(name).value; };
    const double memory = figure("share_of_bandwidth");
    const double arithmetic = figure("share_of_arithmetic");
    GetOutputStream() << fmt::format("{:<26}{:<13}{:>7.0f}{:>11.2f}{:>10.1f}{:>10.1f}{:>8.1f}{:>9.1f}{:>9.1f}%  {}\n",
                                     run.run_name.function_name,
                                     run.aggregate_name.empty() ? run.report_label : run.aggregate_name,
                                     figure("items"), 1e9 * figure("seconds_per_item"), figure("bytes_per_item"),
                                     figure("flops_per_item"), figure("bytes_per_second") / 1e9,
                                     figure("flops_per_second") / 1e9, 100 * std::max(memory, arithmetic),
                                     memory > arithmetic ? "memory" : "arithmetic")
                      << std::flush;
  }
}

}  // namespace sateen::kernel_bench
