// Steps scenes on the CPU and on another device side by side, and reports where their bits part and by how much.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <span>

#include "host/io/scene_reader.h"
#include "host/simulation/engine.h"

namespace sateen {
namespace {

struct Difference {
  std::size_t vertices = 0;  // whose bits differ, or that only one side has
  double distance = 0;       // m, the greatest
};

Difference difference_of(const std::vector<float>& a, const std::vector<float>& b) {
  const std::size_t shared = std::min(a.size(), b.size());
  Difference difference{(std::max(a.size(), b.size()) - shared) / 3};
  for (std::size_t i = 0; i < shared; i += 3) {
    if (std::ranges::equal(std::as_bytes(std::span(a).subspan(i, 3)), std::as_bytes(std::span(b).subspan(i, 3)))) {
      continue;
    }
    ++difference.vertices;
    const double distance = std::hypot(a[i] - b[i], a[i + 1] - b[i + 1], a[i + 2] - b[i + 2]);
    if (std::isnan(distance) || distance > difference.distance) difference.distance = distance;
  }
  return difference;
}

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
