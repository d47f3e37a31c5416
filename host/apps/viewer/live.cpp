#include "host/apps/viewer/live.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "host/apps/viewer/hand.h"
#include "host/base/stopwatch.h"
#include "host/results/measures.h"
#include "host/results/page/frame_packet.h"
#include "host/scene/elements.h"
#include "host/scene/presets.h"
#include "sateen/error.h"

namespace sateen::viewer {
namespace {

constexpr double kPatience = 0.02;  // s: an answer that has taken this long starts no further frame
constexpr double kGustShare = 0.2;  // of the wind's speed
constexpr double kDegree = std::numbers::pi / 180;
constexpr int kWorld = 0;

// The way that a heading of 90 degrees blows.
Vec3d across(Axis up) { return up == Axis::kZ ? Vec3d{0, 1, 0} : Vec3d{0, 0, -1}; }

Json wind_of(const SceneDescription& scene) {
  const Vec3d velocity = scene.wind.value_or(Wind{}).velocity;
  const double sideways = dot(velocity, across(scene.up));
  return {{"speed", norm(velocity)}, {"heading", std::atan2(sideways, velocity.x) / kDegree}};
}

}  // namespace

Live::Live(std::vector<LiveScene> scenes, EngineOptions options)
    : scenes_(std::move(scenes)), options_(std::move(options)) {
  options_.observed = true;  // the hand feels what it pulls
  open(0);
}

void Live::open(int index) {
  if (index >= std::ssize(scenes_)) throw Error(fmt::format("there is no scene {}; reload the page", index));
  SceneDescription scene = scenes_[index].load();
  const auto handled = std::make_shared<SceneDescription>(scene);
  handled->colliders.push_back(make_hand());
  engine_ = std::make_unique<Engine>(std::vector<std::shared_ptr<const SceneDescription>>{handled}, options_);
  scene_ = std::move(scene);
  index_ = index;
  fabric_.clear();
  take_topology();
}

void Live::take_topology() {
  const SceneDescription& present = *engine_->scene(kWorld);
  topology_ =
      std::make_shared<const Topology>(Topology{listed_triangles(present), {segments_of(present), radii_of(present)}});
  coordinates_ = engine_->positions()->size();
  ++epoch_;
}

void Live::change_fabric(const std::string& name) {
  const std::optional<Fabric> preset = preset_fabric(name);
  if (!preset && !name.empty()) throw Error(fmt::format("\"{}\" is no preset; see docs/fabrics.md", name));
  const auto changed = std::make_shared<SceneDescription>(*engine_->scene(kWorld));
  changed->cloths = scene_.cloths;
  for (Cloth& cloth : changed->cloths) {
    if (!preset) continue;
    // A preset has no drag of its own, and the scene's stands for its air.
    Fabric fabric = *preset;
    fabric.drag = cloth.fabric.drag;
    cloth.fabric = fabric;
    for (auto& panel : cloth.panels) panel.second.fabric = fabric;
  }
  const std::shared_ptr<const SceneDescription> scene = changed;
  engine_->set_materials({&kWorld, 1}, {&scene, 1});
  fabric_ = name;
}

void Live::change_wind(const Breeze& breeze) {
  const auto changed = std::make_shared<SceneDescription>(*engine_->scene(kWorld));
  const double angle = breeze.heading * kDegree;
  Wind wind = scene_.wind.value_or(Wind{});
  wind.velocity = breeze.speed * (Vec3d{std::cos(angle), 0, 0} + std::sin(angle) * across(scene_.up));
  wind.gusts.speed = kGustShare * breeze.speed;
  changed->wind = breeze.speed > 0 || scene_.wind ? std::optional(wind) : std::nullopt;
  const std::shared_ptr<const SceneDescription> scene = changed;
  // With no collider added, this builds the model anew and keeps the whole state.
  engine_->add_colliders({&scene, 1});
}

void Live::advance(const Request& request) {
  const Stopwatch stopwatch;
  double seconds = 0;
  for (int done = 0; done < request.frames && seconds < kPatience;) {
    move_hand(*engine_, request.drag);
    engine_->step();
    seconds = stopwatch.wall();
    step_seconds_ = seconds / ++done;
  }
}

std::string Live::mesh() const {
  std::vector<std::string> names(scenes_.size());
  std::ranges::transform(scenes_, names.begin(), &LiveScene::name);
  const Json live{{"scenes", names},
                  {"scene", index_},
                  {"fabrics", preset_names()},
                  {"device", device()},
                  {"warnings", engine_->report(kWorld).warnings}};
  return mesh_packet(scene_, *topology_, *engine_->positions(),
                     {{"title", names[index_]}, {"epoch", epoch_}, {"live", live}});
}

std::string Live::answer(const Request& request) {
  if (request.scene) open(*request.scene);
  if (request.reset) engine_->reset({&kWorld, 1});
  if (request.fabric) change_fabric(*request.fabric);
  if (request.wind) change_wind(*request.wind);
  advance(request);
  if (engine_->positions()->size() != coordinates_) take_topology();

  const WorldReport& report = engine_->report(kWorld);
  std::vector<Pose> poses;
  for (const ColliderState& state : engine_->colliders()) poses.push_back(state.pose);
  poses.pop_back();
  return frame_packet(scene_, *topology_, {report.frames, *engine_->positions(), poses}, request.crossings,
                      {{"epoch", epoch_},
                       {"status", name_of(report.status)},
                       {"stopped", has_stopped(report.status)},
                       {"substeps", report.substeps},
                       {"stepSeconds", step_seconds_},
                       {"fabric", fabric_},
                       {"wind", wind_of(*engine_->scene(kWorld))}});
}

}  // namespace sateen::viewer
