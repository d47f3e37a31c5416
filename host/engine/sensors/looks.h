// Colours, textures and light. A colour is red, green and blue from 0 to 1, as on a screen.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "host/scene/description.h"

namespace sateen::sensing {

struct Texture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> texels;  // as in TextureView
  Uv repeat{1, 1};                   // m: its width and height
};

// Shapes that cameras see and cloth does not meet. Every world has the same.
struct Visuals {
  std::vector<Collider> shapes;
  std::vector<std::string> hidden;  // the names of colliders that are not drawn
};

// Of one world. Objects beyond the lists' ends have default colours.
struct Looks {
  // By a mesh's group, or -1 for those that have none of their own.
  using Panels = std::map<int, std::shared_ptr<const Texture>>;

  std::vector<Vec3d> cloths;
  std::vector<Vec3d> colliders;
  std::vector<Vec3d> visuals;
  std::map<int, Panels> textures;  // by object
  Vec3d tint{1, 1, 1};
  std::optional<Vec3d> light;  // towards it
  Vec3d background{0.88, 0.9, 0.93};

  [[nodiscard]] Vec3d cloth_front(int cloth) const;
  [[nodiscard]] Vec3d cloth_back(int cloth) const;
  [[nodiscard]] Vec3d collider(int index, Shape shape) const;
  [[nodiscard]] Vec3d visual(int index, Shape shape) const;
  // Of unit length.
  [[nodiscard]] Vec3d to_light(Axis up) const;
};

}  // namespace sateen::sensing
