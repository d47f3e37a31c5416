// Writes costs.json, by running each kernel's sample of launches in the counting build.
#include <fmt/format.h>

#include "host/base/text_file.h"
#include "host/engine/cpu/flush_denormals.h"
#include "profiling/kernels/costs.h"
#include "profiling/kernels/counted_kernels.h"
#include "profiling/kernels/footprint.h"
#include "profiling/kernels/samples.h"
#include "sateen/error.h"

namespace sateen::kernel_bench {
namespace {

Cost count(const std::function<void()>& work, const Memory& memory) {
  const FlushDenormals mode;
  sateen_flops = 0;
  const std::size_t bytes = footprint_of(work, memory);
  return {static_cast<double>(bytes), static_cast<double>(sateen_flops)};
}

// Another compiler may emit instructions or accesses that go uncounted.
void check_counting() {
  constexpr int kCount = 100;
  alignas(64) std::array<float, kCount> x{};
  alignas(64) std::array<float, kCount> y{};
  const Cost cost = count([&] { counted_axpy(2, x.data(), y.data(), kCount); },
                          {std::as_writable_bytes(std::span(x)), std::as_writable_bytes(std::span(y))});
  if (cost.bytes == 12 * kCount && cost.flops == 2 * kCount) return;
  throw Error(fmt::format("a x + y counts as {} bytes and {} flops, not 12 and 2; build with GCC, without -march",
                          cost.bytes / kCount, cost.flops / kCount));
}

Cost cost_of(const Sample& sample) {
  if (sample.exercise == nullptr) {
    throw Error(fmt::format("nothing launches {}; add a scene to profiling/kernels/exercises.cpp", sample.name));
  }
  Cost total;
  double items = 0;
  for_each_launch(sample, [&](const Launch& launch) {
    const Undo undo(launch);
    const KernelLoop loop = kCountedKernels.loops[static_cast<int>(launch.kernel)];
    const Cost cost = count([&] { loop(*launch.view, launch.pass, 0, launch.items); }, *launch.memory);
    undo();
    total.bytes += cost.bytes;
    total.flops += cost.flops;
    items += launch.items;
  });
  return {total.bytes / items, total.flops / items};
}

void write_costs(const char* file) {
  check_counting();
  std::vector<std::string> lines;
  for (const Sample& sample : choose_samples()) {
    const Cost cost = cost_of(sample);
    lines.push_back(
        fmt::format(R"(    "{}": {{ "bytes": {:.1f}, "flops": {:.1f} }})", sample.name, cost.bytes, cost.flops));
  }
  write_text(file, fmt::format("{{\n  \"version\": 1,\n  \"kernels\": {{\n{}\n  }}\n}}\n", fmt::join(lines, ",\n")));
}

}  // namespace
}  // namespace sateen::kernel_bench

int main(int argc, char** argv) try {
  if (argc != 2) throw sateen::Error("name the file to write, as in `count_costs profiling/kernels/costs.json`");
  sateen::kernel_bench::write_costs(argv[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 2;
}
