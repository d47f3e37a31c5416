// Times every kernel on one CPU thread, against its roofline. See docs/benchmarks.md.
#include <fmt/core.h>

#include <algorithm>

#include "host/base/stopwatch.h"
#include "profiling/kernels/roofline.h"
#include "profiling/kernels/samples.h"
#include "sateen/error.h"

namespace sateen::kernel_bench {
namespace {

constexpr int kReplays = 7;

// The median of the replays, which an interruption by another process does not move.
double seconds_for(const Launch& launch) {
  const Undo undo(launch);
  std::array<double, kReplays> seconds{};
  for (double& taken : seconds) {
    const Stopwatch stopwatch;
    launch.run();
    taken = stopwatch.wall();
    undo();
  }
  std::ranges::sort(seconds);
  return seconds[kReplays / 2];
}

// An iteration is one launch of the sample.
void time_kernel(benchmark::State& state, const Sample& sample, const Cost& cost, const Peaks& peaks) {
  std::vector<double> times;
  double items = 0;
  for_each_launch(sample, [&](const Launch& launch) {
    times.push_back(seconds_for(launch));
    items += launch.items;
  });
  double seconds = 0;
  for (std::size_t index = 0; state.KeepRunning(); ++index) {
    state.SetIterationTime(times.at(index));
    seconds += times[index];
  }
  const auto launches = static_cast<double>(times.size());
  state.counters = roofline_counters(cost, items / launches, seconds / launches, peaks);
  state.SetLabel(sample.exercise->name);
}

void register_kernels(const Peaks& peaks) {
  const std::map<std::string, Cost> costs = declared_costs();
  for (const Sample& sample : choose_samples()) {
    if (sample.exercise == nullptr || !costs.contains(sample.name)) {
      throw Error(fmt::format("{} has no scene or no costs; build the target kernel_costs", sample.name));
    }
    benchmark::RegisterBenchmark(sample.name, time_kernel, sample, costs.at(sample.name), peaks)
        ->Iterations(std::ssize(sample.launches))
        ->UseManualTime();
  }
}

int run(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == "--declarations") {
    fmt::print("{}", costs_json());
    return 0;
  }
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const Peaks peaks = measure_peaks();
  announce(peaks);
  register_kernels(peaks);
  RooflineReporter reporter;
  const std::size_t count = benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::Shutdown();
  return count > 0 ? 0 : 2;
}

}  // namespace
}  // namespace sateen::kernel_bench

int main(int argc, char** argv) try {
  return sateen::kernel_bench::run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
