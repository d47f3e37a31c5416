// The public API, over the scene reader and the engine.
#include "host/engine/engine.h"
#include "host/scene/elements.h"
#include "host/scene/file/scene_reader.h"
#include "sateen/sateen.h"

namespace sateen {
namespace {

std::vector<int> corners_in(const SceneDescription& scene) {
  std::vector<int> corners;
  for (const Triangle& triangle : triangles_of(scene)) corners.insert(corners.end(), triangle.begin(), triangle.end());
  return corners;
}

}  // namespace

std::string_view version() { return SATEEN_VERSION; }

Scene::Scene(std::shared_ptr<const SceneDescription> description) : description_(std::move(description)) {}

Scene Scene::load(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  return Scene(std::make_shared<SceneDescription>(load_scene(file, overrides)));
}

Scene Scene::parse(std::string_view json, const std::filesystem::path& folder) {
  return Scene(std::make_shared<SceneDescription>(parse_scene(json, folder)));
}

int Scene::frames() const { return description_->time.frames; }

double Scene::fps() const { return description_->time.fps; }

std::vector<int> Scene::triangles() const { return corners_in(*description_); }

Simulation::Simulation(const std::vector<Scene>& scenes, const Options& options) {
  std::vector<std::shared_ptr<const SceneDescription>> descriptions;
  descriptions.reserve(scenes.size());
  for (const Scene& scene : scenes) descriptions.push_back(scene.description_);
  EngineOptions chosen;
  chosen.device = options.device;
  chosen.threads = options.threads;
  engine_ = std::make_unique<Engine>(descriptions, chosen);
}

Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step() { engine_->step(); }

void Simulation::reset() { (*engine_).reset(); }

std::span<const float> Simulation::positions() const { return *engine_->positions(); }

std::span<const int> Simulation::offsets() const { return engine_->offsets(); }

std::string_view Simulation::status(int world) const { return name_of(engine_->report(world).status); }

bool Simulation::at_rest(int world) const { return engine_->report(world).at_rest; }

std::vector<std::string> Simulation::warnings(int world) const { return engine_->report(world).all_warnings(); }

std::vector<int> Simulation::triangles(int world) const { return corners_in(*engine_->scene(world)); }

void Simulation::set_forces(int world, std::span<const float> forces) { engine_->set_forces({&world, 1}, forces); }

std::vector<Handle> Simulation::handles() const { return engine_->handles(); }

std::vector<int> Simulation::vertices_of(std::span<const Handle> handles) const {
  return engine_->vertices_of(handles);
}

std::vector<Handle> Simulation::add_particles(int world, std::span<const Particle> particles) {
  return engine_->add_particles(std::vector(particles.size(), world), particles);
}

void Simulation::remove_particles(std::span<const Handle> handles) { engine_->remove_particles(handles); }

void Simulation::nominate(std::span<const Handle> handles, const Nomination& nomination) {
  engine_->nominate(handles, std::vector(handles.size(), nomination));
}

void Simulation::make_ordinary(std::span<const Handle> handles) { engine_->make_ordinary(handles); }

std::vector<NominatedVertex> Simulation::nominated() const { return engine_->nominated(); }

std::string Simulation::device() const { return engine_->device(); }

}  // namespace sateen
