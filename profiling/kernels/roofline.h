// Sets what a kernel did beside what the machine can do.
#pragma once

#include <benchmark/benchmark.h>

#include "profiling/kernels/costs.h"
#include "profiling/kernels/peaks.h"

namespace sateen::kernel_bench {

// Into the context that Google Benchmark prints and writes.
void announce(const Peaks& peaks);

// `items` and `seconds` are the means for one launch.
benchmark::UserCounters roofline_counters(const Cost& cost, double items, double seconds, const Peaks& peaks);

// A line for each kernel, from those counters.
class RooflineReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override;
  void ReportRuns(const std::vector<Run>& runs) override;
};

}  // namespace sateen::kernel_bench
