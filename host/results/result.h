#pragma once

#include "host/formats/npy.h"
#include "host/results/drape/atlas.h"
#include "host/results/parts.h"

namespace sateen {

// A result folder, read a frame at a time.
class Result {
 public:
  // Throws unless the folder holds a whole result that this release can read.
  explicit Result(const std::filesystem::path& folder);

  [[nodiscard]] const SceneDescription& scene() const { return scene_; }
  [[nodiscard]] int last_frame() const { return static_cast<int>(poses_.shape().front()) - 1; }
  // Of those that it holds: a drape may keep only its last.
  [[nodiscard]] int first_frame() const { return frames_ ? 0 : last_frame(); }
  // x, y, z of every vertex.
  [[nodiscard]] std::vector<float> positions(int frame);
  // All cloths as one mesh, with every vertex. A drape's has the UVs of its flat pattern.
  [[nodiscard]] Mesh cloth(int frame);
  [[nodiscard]] const Strands& strands() const { return strands_; }
  [[nodiscard]] std::vector<Pose> collider_poses(int frame);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] bool is_drape() const;
  // Each is of the cloth's triangles, and is empty but for a drape.
  [[nodiscard]] render::Looks looks();
  [[nodiscard]] Atlas atlas();

 private:
  void require_frame(int frame) const;
  [[nodiscard]] bool has(const char* file) const;

  std::filesystem::path folder_;
  SceneDescription scene_;
  std::optional<NpyReader<float>> frames_;
  NpyReader<float> last_;
  NpyReader<float> poses_;
  std::vector<Triangle> triangles_;  // the scene's, unless the cloth tore
  Strands strands_;
  std::vector<std::string> files_;
  std::optional<Mesh> pattern_;  // a drape's final.obj, once it is needed
};

}  // namespace sateen
