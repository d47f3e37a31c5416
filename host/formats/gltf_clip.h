// The nodes of a glTF file, and a clip that moves them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernels/math/rotation.h"

namespace sateen {

class GltfFile;

struct Affine {
  Mat3<double> linear{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  Vec3d shift{};
};

inline Vec3d operator*(const Affine& a, const Vec3d& point) { return a.linear * point + a.shift; }
inline Affine operator*(const Affine& a, const Affine& b) {
  return {{a.linear * b.linear.x, a.linear * b.linear.y, a.linear * b.linear.z}, a * b.shift};
}
// From 16 numbers, column by column.
Affine affine_of(std::span<const double> matrix);

class GltfClip {
 public:
  // Without a clip the nodes stay as the file places them.
  GltfClip(const GltfFile& file, std::optional<int> clip);

  // From each node's own frame to the file's.
  [[nodiscard]] std::vector<Affine> nodes_at(double time) const;
  // The nodes, with parents before their children.
  [[nodiscard]] const std::vector<int>& order() const { return order_; }
  [[nodiscard]] double duration() const { return duration_; }
  [[nodiscard]] bool moves_morph_targets() const { return moves_morph_targets_; }

  // A translation or a scale uses three; a rotation is x, y, z, w.
  using Value = std::array<double, 4>;
  enum Property : std::uint8_t { kTranslation, kRotation, kScale };
  enum class Interpolation : std::uint8_t { kStep, kLinear, kCubic };

  struct Channel {
    int node = 0;
    Property property = kTranslation;
    Interpolation interpolation = Interpolation::kLinear;
    std::vector<double> times;
    std::vector<Value> values;  // a cubic key has three: the tangent before, the value, and the tangent after
  };

 private:
  struct Node {
    std::array<Value, 3> properties{{{0, 0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1, 0}}};
    std::optional<Affine> matrix;  // in their place
    int parent = -1;
  };

  void add_nodes(const GltfFile& file);
  void add_channels(const GltfFile& file, int clip);

  std::vector<Node> nodes_;
  std::vector<int> order_;
  std::vector<Channel> channels_;
  double duration_ = 0;
  bool moves_morph_targets_ = false;
};

}  // namespace sateen
