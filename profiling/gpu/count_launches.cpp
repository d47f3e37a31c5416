// Counts what scenes ask of the CUDA runtime per substep. It runs on the checking runtime, and needs no GPU.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "host/engine/engine.h"
#include "host/scene/file/scene_reader.h"
#include "tests/cuda/checked_executor.h"

namespace sateen {
namespace {

void count(const std::filesystem::path& file, int warmup, int frames) {
  EngineOptions options;
  options.make_executor = [] { return make_checked_cuda_executor({}); };
  Engine engine({std::make_shared<const SceneDescription>(load_scene(file))}, options);
  for (int frame = 0; frame < warmup; ++frame) engine.step();
  const CheckedCounts before = checked_counts();
  double substeps = 0;
  for (int frame = 0; frame < frames; ++frame) {
    engine.step();
    substeps += engine.report(0).substeps;
  }
  const CheckedCounts counts = checked_counts() - before;
  fmt::print("{:<16}{:>12.1f}", file.stem().string(), substeps / frames);
  for (const auto total : {counts.launches, counts.copies, counts.graph_launches, counts.waits, counts.allocations}) {
    fmt::print("{:>12.1f}", static_cast<double>(total) / substeps);
  }
  fmt::print("\n");
}

}  // namespace
}  // namespace sateen

int main(int argc, char** argv) try {
  std::vector<std::string> scenes;
  int warmup = 10;
  int frames = 5;
  CLI::App app("Counts launches, copies, waits and allocations per substep, on the checking runtime");
  app.add_option("scenes", scenes, "Scene files")->required();
  app.add_option("--warmup", warmup, "Frames before the count")->check(CLI::NonNegativeNumber)->capture_default_str();
  app.add_option("--frames", frames, "Frames counted")->check(CLI::PositiveNumber)->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  fmt::print("{:<16}{:>12}{:>12}{:>12}{:>12}{:>12}{:>12}\n", "scene", "substeps", "launches", "copies", "graphs",
             "waits", "allocations");
  for (const std::string& scene : scenes) sateen::count(scene, warmup, frames);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "count_launches: %s\n", error.what());
  return 2;
}
