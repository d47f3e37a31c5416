// Runs scenes or drapes on the CPU and on another device, and reports where their bits part and by how much.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "host/engine/engine.h"
#include "host/results/drape/drape_job.h"
#include "host/scene/file/scene_reader.h"
#include "profiling/gpu/difference.h"

namespace sateen {
namespace {

std::string text_of(int frame, const Difference& difference) {
  return fmt::format("frame {}: {} vertices, by up to {:.3g} m", frame, difference.vertices, difference.distance);
}

// Of two runs, frame by frame. Frame 0 is the start.
class Comparison {
 public:
  void add(std::span<const float> reference, std::span<const float> other) {
    last_ = difference_of(reference, other);
    ++frame_;
    if (first_.empty() && last_.vertices > 0) first_ = text_of(frame_, last_);
  }

  [[nodiscard]] bool report(const std::filesystem::path& file, std::string_view device, std::string_view status,
                            std::string_view expected) const {
    fmt::print("{:<16}{} against the CPU: {}\n", file.stem().string(), device,
               first_.empty() ? fmt::format("the same bits through frame {}", frame_)
                              : fmt::format("DIFFERENT from {}; {}", first_, text_of(frame_, last_)));
    if (status != expected) fmt::print("{:<16}it ended {}, and the CPU {}\n", "", status, expected);
    return first_.empty() && status == expected;
  }

 private:
  int frame_ = -1;
  std::string first_;
  Difference last_;
};

EngineOptions on_cpu() {
  EngineOptions options;
  options.device = "cpu";
  return options;
}

bool scenes_agree(const std::filesystem::path& file, const EngineOptions& options, int most_frames) {
  const auto scene = std::make_shared<const SceneDescription>(load_scene(file));
  Engine other({scene}, options);
  Engine reference({scene}, on_cpu());
  Comparison comparison;
  comparison.add(*reference.positions(), *other.positions());
  int contacts = 0;
  int self_contacts = 0;
  for (int frame = 0; frame < std::min(most_frames, scene->time.frames); ++frame) {
    reference.step();
    other.step();
    comparison.add(*reference.positions(), *other.positions());
    contacts = std::max(contacts, reference.report(0).contacts);
    self_contacts = std::max(self_contacts, reference.report(0).self_contacts);
  }
  const bool agree =
      comparison.report(file, other.device(), name_of(other.report(0).status), name_of(reference.report(0).status));
  fmt::print("{:<16}with up to {} contacts and {} self-contacts\n", "", contacts, self_contacts);
  return agree;
}

struct Film {
  std::vector<std::vector<float>> frames;  // of all stages
  std::string device, status;
};

Film film_of(DrapeRequest request, const std::filesystem::path& folder) {
  DrapeJob job(std::move(request));
  job.open(folder, true);
  Film film;
  film.status = job.play([&](std::string_view, const SceneDescription&, std::span<const float> positions, int) {
                     film.frames.emplace_back(positions.begin(), positions.end());
                     return true;
                   })
                    .report.status;
  film.device = job.device();
  return film;
}

bool drapes_agree(const std::filesystem::path& file, DrapeRequest request, const std::filesystem::path& out) {
  request.garments = {file.string()};
  Film other = film_of(request, out / file.stem() / "other");
  request.engine = on_cpu();
  Film reference = film_of(request, out / file.stem() / "cpu");
  const std::size_t frames = std::max(other.frames.size(), reference.frames.size());
  other.frames.resize(frames);
  reference.frames.resize(frames);
  Comparison comparison;
  for (std::size_t frame = 0; frame < frames; ++frame) comparison.add(reference.frames[frame], other.frames[frame]);
  return comparison.report(file, other.device, other.status, reference.status);
}

}  // namespace
}  // namespace sateen

int main(int argc, char** argv) try {
  std::vector<std::string> files;
  sateen::DrapeRequest drape;
  std::string out = "out/compared";
  sateen::EngineOptions& options = drape.engine;
  options.device = "cuda";
  int frames = 30;
  CLI::App app("Compares a device's positions with the CPU's, frame by frame. Exits with 1 if any bit differs");
  app.add_option("files", files, "Scenes, or with --body patterns")->required();
  app.add_option("--device", options.device, "cuda, cuda:N or cpu")->capture_default_str();
  app.add_option("--simd", options.simd, "With --device cpu, the instruction set to compare, such as scalar");
  app.add_option("--frames", frames, "Of a scene, at most")->check(CLI::PositiveNumber)->capture_default_str();
  CLI::Option* body = app.add_option("--body", drape.body, "Compares whole drapes on this body");
  app.add_option("--resolution", drape.resolution, "Of a drape, in m")->needs(body)->capture_default_str();
  app.add_option("-o", out, "The folder for the drapes' results, which are replaced")
      ->needs(body)
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  bool all_agree = true;
  for (const std::string& file : files) {
    all_agree &=
        drape.body.empty() ? sateen::scenes_agree(file, options, frames) : sateen::drapes_agree(file, drape, out);
    std::fflush(stdout);
  }
  return all_agree ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "compare_devices: %s\n", error.what());
  return 2;
}
