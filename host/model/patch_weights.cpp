#include "host/model/patch_weights.h"

#include <algorithm>

namespace sateen {
namespace {

constexpr double kCover = 0.2;  // a new cone starts where none is this high
constexpr int kFewPatches = 9;  // above these, the piece's own modes are enough

// The five highest cones over a vertex, highest first.
struct Cones {
  std::array<int, 5> patches{};
  std::array<double, 5> heights{};

  void add(int patch, double height) {
    for (std::size_t k = 0; k < heights.size(); ++k) {
      if (height <= heights[k]) continue;
      std::swap(heights[k], height);
      std::swap(patches[k], patch);
    }
  }
};

// Four patches are kept. Taking the fifth's height off them keeps the weights continuous.
Shares shares_of(const Cones& cones, int first_patch) {
  const double floor = 0.999 * cones.heights[4];
  double total = 0;
  for (int k = 0; k < 4; ++k) total += cones.heights[k] - floor;
  int kept = 4;
  while (cones.heights[kept - 1] - floor <= 1e-4 * total) total -= cones.heights[--kept] - floor;
  Shares shares;
  for (int k = 0; k < kept; ++k) {
    shares.patches[k] = first_patch + cones.patches[k];
    shares.weights[k] = static_cast<float>((cones.heights[k] - floor) / total);
  }
  return shares;
}

class ConePlanter {
 public:
  explicit ConePlanter(const Surface& surface) : surface_(surface), cones_(surface.size()), visit_(surface.size()) {}

  // Covers a piece, and returns how many cones that took.
  int cover(std::span<const int> piece, double radius) {
    for (const int vertex : piece) cones_[vertex] = {};
    int count = 0;
    for (const int vertex : piece) {
      if (cones_[vertex].heights[0] < kCover) plant(vertex, radius, count++);
    }
    return count;
  }

  [[nodiscard]] const Cones& over(int vertex) const { return cones_[vertex]; }

 private:
  // Heights fall with the straight distance, which is smooth, but spread only over the mesh, so that a cone does not
  // jump to another layer.
  void plant(int centre, double radius, int patch) {
    ++stamp_;
    visit_[centre] = stamp_;
    for (front_ = {centre}; !front_.empty();) {
      const int vertex = front_.back();
      front_.pop_back();
      const double height = 1 - norm(surface_.points[vertex] - surface_.points[centre]) / radius;
      if (height <= 0) continue;
      cones_[vertex].add(patch, height);
      for (const int other : surface_.neighbours[vertex]) {
        if (std::exchange(visit_[other], stamp_) != stamp_) front_.push_back(other);
      }
    }
  }

  const Surface& surface_;
  std::vector<Cones> cones_;
  std::vector<int> visit_;
  std::vector<int> front_;
  int stamp_ = 0;
};

PatchLevel& level_at(std::vector<PatchLevel>& levels, int index, int vertex_count) {
  if (index == std::ssize(levels)) levels.push_back({0, std::vector<Shares>(vertex_count)});
  return levels[index];
}

}  // namespace

std::vector<PatchLevel> patch_levels(const Surface& surface, const Lists& pieces) {
  std::vector<PatchLevel> levels;
  ConePlanter planter(surface);
  for (int index = 0; index < pieces.size(); ++index) {
    const std::span<const int> piece = pieces[index];
    int depth = 0;
    for (double radius = kPatchGrowth * median_edge(surface, piece); depth < kMaxLevels; radius *= kPatchGrowth) {
      const int count = planter.cover(piece, radius);
      if (count == 1) break;
      PatchLevel& level = level_at(levels, depth++, surface.size());
      for (const int vertex : piece) level.shares[vertex] = shares_of(planter.over(vertex), level.patch_count);
      level.patch_count += count;
      if (count <= kFewPatches) break;
    }
  }
  return levels;
}

}  // namespace sateen
