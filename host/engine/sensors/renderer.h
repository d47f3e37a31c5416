// Colour, depth, masks and flow, through any number of cameras that share one shadow map.
#pragma once

#include "host/engine/sensors/observer.h"
#include "host/engine/vault.h"

namespace sateen::sensing {

class Renderer {
 public:
  Renderer(Observer& observer, Vault& vault) : observer_(observer), vault_(vault) {}

  std::vector<Images> render(const Snapshot& snapshot, std::span<const Cameras> cameras, const Effects& effects);

 private:
  [[nodiscard]] Images blank_images(std::size_t pixels, bool with_flow);
  [[nodiscard]] Cameras lamps_of(const Snapshot& snapshot, const Shadows& shadows);
  [[nodiscard]] ShadowView draw_shadows(const Snapshot& snapshot, const Cameras& lamps, Range worlds);
  void draw_images(SensorView view, const Cameras& cameras, const Effects& effects, const Images& images, Range worlds);

  Observer& observer_;
  Vault& vault_;
  Batch lamps_, earlier_;
  Canvas canvas_, shadow_map_;
  Scratch<Vec3f> normals_;
  Scratch<Word> seeds_;
};

}  // namespace sateen::sensing
