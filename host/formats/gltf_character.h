// The meshes of a glTF or GLB file's scene as one, and the clips that move them.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "host/geometry/animation.h"
#include "host/geometry/skeleton.h"

namespace sateen {

// By its extension.
bool is_gltf(const std::filesystem::path& file);

class GltfCharacter {
 public:
  explicit GltfCharacter(const std::filesystem::path& file);
  // As if that file held these bytes.
  GltfCharacter(const std::filesystem::path& file, std::string bytes);

  // As the file's nodes have it without any clip. Vertices follow the file: node by node, and primitive by primitive.
  [[nodiscard]] const Mesh& bind_pose() const;
  // The bind pose with its first UVs, if every primitive has them, and a group for each node.
  [[nodiscard]] Mesh surface(std::vector<std::string>& warnings) const;
  // The bind pose on the joints of skeletal_clip().
  [[nodiscard]] SkinnedMesh skin() const;
  // A clip without a name has an empty one.
  [[nodiscard]] std::vector<std::string> clip_names() const;
  [[nodiscard]] std::shared_ptr<const Animation> clip(int index, std::vector<std::string>& warnings) const;

  struct Rig;

 private:
  std::shared_ptr<const Rig> rig_;
};

}  // namespace sateen
