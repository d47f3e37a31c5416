// What the parts of the extension share. The package checks its users' arguments before they come here.
#pragma once

#include <nanobind/nanobind.h>

#include <memory>
#include <mutex>
#include <utility>

#include "host/engine/engine.h"
#include "host/engine/sensors/looks.h"

namespace sateen::python {

namespace nb = nanobind;

// An engine that Python's threads take turns at. Copies share it.
class BoundEngine {
 public:
  explicit BoundEngine(std::shared_ptr<Engine> engine) : engine_(std::move(engine)) {}

  // Returns work(engine), which runs without the GIL and so must touch no Python object.
  template <class Work>
  auto locked(const Work& work) const {  // NOLINT(modernize-use-nodiscard): work may return nothing
    const nb::gil_scoped_release released;
    const std::scoped_lock lock(*mutex_);
    return work(*engine_);
  }

  // To keep it alive. Use it only within locked().
  [[nodiscard]] const std::shared_ptr<Engine>& engine() const { return engine_; }

 private:
  std::shared_ptr<Engine> engine_;
  std::shared_ptr<std::mutex> mutex_ = std::make_shared<std::mutex>();
};

struct BoundScene {
  std::shared_ptr<const SceneDescription> description;
};

struct BoundState {
  SavedWorld world;
};

// Shapes that were read as colliders, and are part of no scene.
struct BoundShapes {
  std::vector<Collider> list;
};

struct BoundTexture {
  std::shared_ptr<const sensing::Texture> texture;
};

void bind_scenes(nb::module_& module);
void bind_engine(nb::module_& module);
void bind_particles(nb::module_& module);
void bind_materials(nb::module_& module);
void bind_fabrics(nb::module_& module);
void bind_foreign_arrays(nb::module_& module);
void bind_states(nb::module_& module);
void bind_textures(nb::module_& module);
void bind_sensors(nb::module_& module);
void bind_coupling(nb::module_& module);
void bind_footage(nb::module_& module);
void bind_drapes(nb::module_& module);

}  // namespace sateen::python
