#pragma once

#include <cstdint>

#include "host/results/export/footage.h"

namespace sateen {

// An actor's vertices as glTF needs them, with one normal and one UV each. Its own come first, in their order. Copies
// follow for the further sides of UV seams, and of the sharp edges of a collider that does not deform.
class GlbLayout {
 public:
  explicit GlbLayout(const Actor& actor);

  [[nodiscard]] std::size_t size() const { return sources_.size(); }
  // Of triangles or segments.
  [[nodiscard]] const std::vector<std::uint32_t>& indices() const { return indices_; }
  // Empty without UVs.
  [[nodiscard]] const std::vector<float>& uvs() const { return uvs_; }
  // Empty without an atlas.
  [[nodiscard]] const std::vector<float>& atlas() const { return atlas_; }

  // Each takes the actor's own points, and gives x, y, z for all vertices.
  [[nodiscard]] std::vector<float> positions(const std::vector<Vec3d>& points) const;
  [[nodiscard]] std::vector<float> normals(const std::vector<Vec3d>& points) const;

 private:
  void split_creases(const Mesh& mesh);
  void split_seams(const Part& part);

  std::vector<std::uint32_t> indices_;
  std::vector<std::uint32_t> sources_;  // per vertex: the actor's own
  std::vector<std::uint32_t> smooth_;   // per vertex: the one whose normal it shares
  std::vector<float> uvs_;
  std::vector<float> atlas_;
};

}  // namespace sateen
