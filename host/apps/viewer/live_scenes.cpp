#include "host/apps/viewer/live_scenes.h"

#include <cmath>
#include <numbers>

#include "host/results/drape/body_file.h"
#include "host/results/drape/wardrobe.h"
#include "host/results/page/assets.h"
#include "host/scene/file/scene_reader.h"

namespace sateen::viewer {
namespace {

constexpr double kDressResolution = 0.025;  // m
constexpr double kDressDrag = 1;            // 1/s

// Turns to and fro for ten minutes, so that a skirt swings.
Motion sway() {
  constexpr double kAngle = 35;  // degrees
  constexpr double kPeriod = 3;  // s
  constexpr int kKeysPerPeriod = 30;
  Motion motion;
  for (int key = 0; key <= 200 * kKeysPerPeriod; ++key) {
    const double turns = static_cast<double>(key) / kKeysPerPeriod;
    const double angle = kAngle * std::min(turns, 1.0) * std::sin(2 * std::numbers::pi * turns);
    motion.keys.push_back({kPeriod * turns, {0, angle, 0}, {}});
  }
  return motion;
}

SceneDescription dressed_mannequin(const EngineOptions& engine) {
  std::vector<std::string> warnings;
  std::vector<Wearable> outfit(1);
  outfit[0].name = "dress";
  outfit[0].pattern = parse_pattern(asset("dress.json"), "dress.json", warnings);
  choose_fabrics(outfit, {}, {}, warnings);
  DrapeOptions options;
  options.resolution = kDressResolution;
  options.engine = engine;
  const Drape draped = drape(outfit, load_body("mannequin", {}, 1, warnings), options);

  SceneDescription scene = draped.scene;
  scene.cloths[0].start.mesh = std::make_shared<const Mesh>(draped.garments[0].garment.mesh);
  scene.solver.drag = kDressDrag;
  scene.colliders[0].motion = sway();
  scene.colliders.emplace_back().name = "floor";
  return scene;
}

}  // namespace

std::vector<LiveScene> built_in_live_scenes(const std::vector<std::string>& overrides, const EngineOptions& engine) {
  const auto from = [&](std::string_view file) { return [=] { return parse_scene(asset(file), ".", overrides); }; };
  const auto dress = [engine, kept = std::optional<SceneDescription>()]() mutable {
    if (!kept) kept = dressed_mannequin(engine);
    return *kept;
  };
  return {{"Drape over a sphere", from("sphere.json")},
          {"Hung by its corners", from("corners.json")},
          {"Rolling ball", from("ball.json")},
          {"Flag", from("flag.json")},
          {"Dress", dress}};
}

}  // namespace sateen::viewer
