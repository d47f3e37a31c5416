// Steps scenes on the CPU and on another device side by side, and reports where their bits part and by how much.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "host/engine/engine.h"
#include "host/scene/file/scene_reader.h"
#include "profiling/gpu/difference.h"

namespace sateen {
namespace {

std::string text_of(int frame, const Difference& difference) {
  return fmt::format("frame {}: {} vertices, by up to {:.3g} m", frame, difference.vertices, difference.distance);
}

// Frame 0 is the scene as placed.
bool agree(const std::filesystem::path& file, const EngineOptions& options, int most_frames) {
  const auto scene = std::make_shared<const SceneDescription>(load_scene(file));
  EngineOptions on_cpu;
  on_cpu.device = "cpu";
  Engine other({scene}, options);
  Engine reference({scene}, on_cpu);
  const int frames = std::min(most_frames, scene->time.frames);
  std::string first;
  Difference last;
  for (int frame = 0; frame <= frames; ++frame) {
    if (frame > 0) {
      reference.step();
      other.step();
    }
    last = difference_of(*reference.positions(), *other.positions());
    if (first.empty() && last.vertices > 0) first = text_of(frame, last);
  }
  const WorldStatus expected = reference.report(0).status;
  const WorldStatus status = other.report(0).status;
  fmt::print("{:<16}{} against {}: {}\n", file.stem().string(), other.device(), reference.device(),
             first.empty() ? fmt::format("the same bits through frame {}", frames)
                           : fmt::format("DIFFERENT from {}; {}", first, text_of(frames, last)));
  if (status != expected) fmt::print("{:<16}it ended {}, and the CPU {}\n", "", name_of(status), name_of(expected));
  std::fflush(stdout);
  return first.empty() && status == expected;
}

}  // namespace
}  // namespace sateen

int main(int argc, char** argv) try {
  std::vector<std::string> scenes;
  sateen::EngineOptions options;
  options.device = "cuda";
  int frames = 30;
  CLI::App app("Compares a device's positions with the CPU's, frame by frame. Exits with 1 if any bit differs");
  app.add_option("scenes", scenes, "Scene files")->required();
  app.add_option("--device", options.device, "cuda, cuda:N or cpu")->capture_default_str();
  app.add_option("--simd", options.simd, "With --device cpu, the instruction set to compare, such as scalar");
  app.add_option("--frames", frames, "At most this many")->check(CLI::PositiveNumber)->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  bool all_agree = true;
  for (const std::string& scene : scenes) all_agree &= sateen::agree(scene, options, frames);
  return all_agree ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "compare_devices: %s\n", error.what());
  return 2;
}
