// Counts what scenes and drapes ask of a GPU per substep. It runs on the checking runtime, and needs no GPU.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "host/engine/engine.h"
#include "host/results/drape/drape_job.h"
#include "host/scene/file/scene_reader.h"
#include "sateen/error.h"
#include "tests/cuda/checked_executor.h"
#include "tests/cuda/ptx/shipped_code.h"

namespace sateen {
namespace {

struct Options {
  int warmup = 10;
  int frames = 5;
  int worlds = 1;
  bool kernels = false;
  DrapeRequest drape;
  std::string out = "out/counted";
};

struct Span {
  int frames = 0;
  double substeps = 0;
  CheckedCounts counts;
  std::unique_ptr<ptx::ShippedCode> code;
  bool is_ok = true;

  void begin(const Options& options) {
    if (options.kernels) code = std::make_unique<ptx::ShippedCode>();
    counts = checked_counts();
  }
  void end(bool ok) {
    counts = checked_counts() - counts;
    is_ok = ok && (!code || code->races.empty());
  }
};

void count_scene(const std::string& file, const Options& options, Span& span) {
  const auto scene = std::make_shared<const SceneDescription>(load_scene(file));
  // The CPU comes to the same bits sooner. The last frames then grow the lists and build the graph.
  constexpr int kOwnWarmup = 2;
  EngineOptions cpu;
  cpu.device = "cpu";
  Engine on_cpu({scene}, cpu);
  for (int frame = kOwnWarmup; frame < options.warmup; ++frame) on_cpu.step();
  Engine engine(std::vector(options.worlds, scene), options.drape.engine);
  const std::vector<SavedWorld> state = on_cpu.save(std::array{0});
  for (int world = 0; world < options.worlds; ++world) engine.restore(std::array{world}, state);
  for (int frame = 0; frame < std::min(options.warmup, kOwnWarmup); ++frame) engine.step();
  span.begin(options);
  for (; span.frames < options.frames; ++span.frames) {
    engine.step();
    span.substeps += engine.report(0).substeps;
  }
  span.end(engine.report(0).status == WorldStatus::kOk);
}

void count_drape(const std::string& file, const Options& options, Span& span) {
  DrapeRequest request = options.drape;
  request.garments = {file};
  DrapeJob job(std::move(request));
  job.open(std::filesystem::path(options.out) / std::filesystem::path(file).stem(), true);
  span.begin(options);
  const Recording recording = job.play([&](std::string_view, const SceneDescription& scene, auto, int frame) {
    span.frames += static_cast<int>(frame > 0);
    span.substeps += frame > 0 ? scene.solver.substeps : 0;
    return true;
  });
  span.end(recording.report.status == kStatusOk);
}

void print_kernels(const ptx::Interpreter& code, double substeps) {
  std::vector<std::pair<std::string, ptx::KernelCounts>> kernels(code.kernels.begin(), code.kernels.end());
  std::ranges::stable_sort(kernels, {}, [](const auto& kernel) { return -kernel.second.path; });
  const auto each = [&](std::int64_t total) { return static_cast<double>(total) / substeps; };
  std::int64_t path = 0;
  fmt::print("\n{:<28}{:>10}{:>12}{:>12}{:>14}{:>8}{:>12}\n", "kernel", "launches", "path", "longest", "instructions",
             "lanes", "sectors");
  for (const auto& [name, kernel] : kernels) {
    const ptx::Counts& counts = kernel.counts;
    fmt::print("{:<28}{:>10.2f}{:>12.0f}{:>12}{:>14.0f}{:>7.0f}%{:>12.0f}\n", name, each(kernel.launches),
               each(kernel.path), counts.longest_thread, each(counts.warp_instructions), 100 * counts.active_lanes(),
               each(counts.sectors));
    path += kernel.path;
  }
  fmt::print("critical path: {:.0f} instructions\n", each(path));
  for (const std::string& race : code.races) fmt::print("race in {}\n", race);
  fmt::print("\n");
}

bool count(const std::string& file, const Options& options) {
  Span span;
  (options.drape.body.empty() ? count_scene : count_drape)(file, options, span);
  const CheckedCounts& counts = span.counts;
  fmt::print("{:<16}{:>12.1f}", std::filesystem::path(file).stem().string(), span.substeps / span.frames);
  for (const auto total : {counts.launches, counts.copies, counts.graph_launches, counts.waits}) {
    fmt::print("{:>12.1f}", static_cast<double>(total) / span.substeps);
  }
  fmt::print("{:>12}{:>12}{}\n", counts.allocations, counts.graphs, span.is_ok ? "" : "  FAILED");
  if (span.code) print_kernels(*span.code, span.substeps);
  return span.is_ok;
}

}  // namespace
}  // namespace sateen

int main(int argc, char** argv) try {
  std::vector<std::string> files;
  sateen::Options options;
  options.drape.engine.make_executor = [](int gpu) { return sateen::make_checked_cuda_executor({gpu}); };
  CLI::App app(
      "Counts launches, copies and waits per substep, and allocations and graphs in all, on the checking runtime");
  app.option_defaults()->always_capture_default();
  app.add_option("files", files, "Scenes, or with --body patterns")->required();
  app.add_option("--warmup", options.warmup, "Frames of a scene before the count")->check(CLI::NonNegativeNumber);
  app.add_option("--frames", options.frames, "Frames of a scene that count")->check(CLI::PositiveNumber);
  app.add_option("--worlds", options.worlds, "Copies of a scene")->check(CLI::PositiveNumber);
  app.add_flag("--kernels", options.kernels,
               "Runs nvcc's code in the interpreter, and counts each kernel's instructions");
  CLI::Option* body = app.add_option("--body", options.drape.body, "Counts a whole drape on this body");
  app.add_option("--resolution", options.drape.resolution, "Of a drape, in m")->needs(body);
  app.add_option("-o", options.out, "The folder for the drapes' results, which are replaced")->needs(body);
  CLI11_PARSE(app, argc, argv);
  if (options.kernels && !ptx::ShippedCode::is_built()) throw sateen::Error("--kernels needs a build with nvcc");
  fmt::print("{:<16}{:>12}{:>12}{:>12}{:>12}{:>12}{:>12}{:>12}\n", "scene", "substeps", "launches", "copies", "replays",
             "waits", "allocations", "graphs");
  bool all_ok = true;
  for (const std::string& file : files) all_ok &= sateen::count(file, options);
  return all_ok ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "count_launches: %s\n", error.what());
  return 2;
}
