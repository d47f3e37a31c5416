#include "host/garment/pattern/ease.h"

#include "host/garment/pattern/edge_index.h"

namespace sateen {
namespace {

constexpr double kSameLength = 1 - 1e-9;  // as a ratio
constexpr double kGathered = 0.98;        // a smaller difference is taken up by the seam's own triangles
// Two sides of a triangle exceed the third by this share of the shorter: no angle is then over 135 degrees.
constexpr double kSlack = 0.3;
constexpr int kMaxSweeps = 200;

// A narrowing of the fabric in one direction.
struct Squeeze {
  double ratio = 1;
  Flat along;  // a unit vector

  [[nodiscard]] double length_of(Flat side) const { return norm(side - (1 - ratio) * dot(side, along) * along); }
};

using Lengths = std::array<double, 3>;  // side k leaves corner k

double slack_of(const Lengths& sides, int k) {
  const double a = sides[(k + 1) % 3];
  const double b = sides[(k + 2) % 3];
  return (a + b - sides[k]) / std::min(a, b);
}

// The triangle with these sides in which the line of the warp through `flat` still runs along y.
std::array<Flat, 3> reshaped(const std::array<Flat, 3>& flat, const Lengths& sides) {
  const Flat u = flat[1] - flat[0];
  const Flat v = flat[2] - flat[0];
  // The clamp acts only where three seams bound a triangle and their lengths do not make one.
  const double cosine = std::clamp(
      (sides[0] * sides[0] + sides[2] * sides[2] - sides[1] * sides[1]) / (2 * sides[0] * sides[2]), -0.9999, 0.9999);
  const Flat new_u{sides[0], 0};
  const Flat new_v = sides[2] * Flat{cosine, std::copysign(std::sqrt(1 - cosine * cosine), cross(u, v))};
  const Flat warp = 1 / cross(u, v) * (u.x * new_v - v.x * new_u);
  const auto upright = [&](Flat side) { return 1 / norm(warp) * Flat{cross(side, warp), dot(side, warp)}; };
  return {flat[0], flat[0] + upright(new_u), flat[0] + upright(new_v)};
}

class Easer {
 public:
  explicit Easer(const Garment& garment)
      : garment_(garment),
        index_(garment.mesh.uv_triangles, garment.mesh.uvs.size()),
        squeezes_(garment.mesh.uvs.size()),
        on_border_(index_.edges().size()) {
    for (const auto& [a, b] : index_.edges()) flat_.push_back(norm(point(b) - point(a)));
    rest_ = flat_;
    for (const Border& border : garment.borders) {
      for (std::size_t i = 1; i < border.uvs.size(); ++i)
        on_border_[index_.between(border.uvs[i - 1], border.uvs[i])] = true;
    }
    // A second pass brings the shortest of three layers to all of them.
    for (int pass = 0; pass < 2; ++pass) {
      for (const Seam& seam : garment.flat_seams) match_sides(seam, /*spreads=*/pass == 1);
    }
    narrow_gathers();
    for (const Triangle& triangle : garment.mesh.uv_triangles) keep_height(triangle);
    open_slivers();
  }

  void write(std::vector<Uv>& uvs, std::vector<Triangle>& triangles) const {
    uvs = garment_.mesh.uvs;
    triangles = garment_.mesh.uv_triangles;
    for (Triangle& triangle : triangles) {
      const std::array<int, 3> sides = index_.sides(triangle);
      if (!is_eased(sides)) continue;
      const auto corners = reshaped({point(triangle[0]), point(triangle[1]), point(triangle[2])}, pick(rest_, sides));
      for (int k = 1; k < 3; ++k) {
        triangle[k] = static_cast<int>(uvs.size());
        uvs.push_back(uv_of(corners[k]));
      }
    }
  }

 private:
  static Lengths pick(const std::vector<double>& lengths, const std::array<int, 3>& sides) {
    return {lengths[sides[0]], lengths[sides[1]], lengths[sides[2]]};
  }

  [[nodiscard]] Flat point(int uv) const { return flat_of(garment_.mesh.uvs[uv]); }

  [[nodiscard]] bool is_eased(const std::array<int, 3>& sides) const {
    return pick(rest_, sides) != pick(flat_, sides);
  }

  [[nodiscard]] Squeeze squeeze_of(int edge) const {
    const auto [a, b] = index_.edges()[edge];
    return {rest_[edge] / flat_[edge], 1 / flat_[edge] * (point(b) - point(a))};
  }

  void match_sides(const Seam& seam, bool spreads) {
    for (std::size_t i = 1; i < seam.pairs.size(); ++i) {
      int longer = index_.between(seam.pairs[i - 1][0], seam.pairs[i][0]);
      int shorter = index_.between(seam.pairs[i - 1][1], seam.pairs[i][1]);
      if (rest_[longer] < rest_[shorter]) std::swap(longer, shorter);
      if (rest_[shorter] < kSameLength * rest_[longer]) rest_[longer] = rest_[shorter];
      for (const int side : {longer, shorter}) {
        on_border_[side] = true;
        if (spreads && rest_[side] < kGathered * flat_[side]) spread_from(side);
      }
    }
  }

  // Hands an edge's squeeze to the vertices near it, fading with distance. Each keeps the strongest.
  void spread_from(int edge) {
    const auto [a, b] = index_.edges()[edge];
    const Squeeze full = squeeze_of(edge);
    std::vector<int> reached{a, b};
    for (std::size_t i = 0; i < reached.size(); ++i) {
      const int vertex = reached[i];
      const double fade = distance_to_segment(point(vertex), point(a), point(b)) / garment_.ease_depth;
      if (fade >= 1) continue;
      const double ratio = std::lerp(full.ratio, 1.0, fade);
      if (ratio < squeezes_[vertex].ratio) squeezes_[vertex] = {ratio, full.along};
      for (const EdgeIndex::Spoke& spoke : index_.around(vertex)) {
        if (std::ranges::find(reached, spoke.vertex) == reached.end()) reached.push_back(spoke.vertex);
      }
    }
  }

  void narrow_gathers() {
    for (std::size_t edge = 0; edge < rest_.size(); ++edge) {
      const auto [a, b] = index_.edges()[edge];
      const Squeeze& squeeze = squeezes_[squeezes_[a].ratio <= squeezes_[b].ratio ? a : b];
      if (!on_border_[edge] && squeeze.ratio < kGathered) rest_[edge] = squeeze.length_of(point(b) - point(a));
    }
  }

  // A triangle on a gathered seam is squeezed along that very edge.
  void keep_height(const Triangle& triangle) {
    const std::array<int, 3> sides = index_.sides(triangle);
    for (const int base : sides) {
      if (!on_border_[base] || rest_[base] >= kGathered * flat_[base]) continue;
      for (const int side : sides) {
        const auto [a, b] = index_.edges()[side];
        if (!on_border_[side]) rest_[side] = squeeze_of(base).length_of(point(b) - point(a));
      }
    }
  }

  // Where a gather ends, its short edges meet full ones. Inner edges give way until no triangle is flattened.
  void open_slivers() {
    std::vector<std::array<int, 3>> triangles;
    triangles.reserve(garment_.mesh.uv_triangles.size());
    for (const Triangle& triangle : garment_.mesh.uv_triangles) triangles.push_back(index_.sides(triangle));
    bool changed = true;
    for (int sweep = 0; sweep < kMaxSweeps && changed; ++sweep) {
      changed = false;
      for (const std::array<int, 3>& sides : triangles) {
        if (!is_eased(sides)) continue;
        for (int k = 0; k < 3; ++k) changed = open_corner(sides, k) || changed;
      }
    }
  }

  // Mends the corner that faces side k.
  bool open_corner(const std::array<int, 3>& sides, int k) {
    const Lengths rest = pick(rest_, sides);
    const double wanted = std::min(kSlack, 0.8 * slack_of(pick(flat_, sides), k));
    const auto free = std::ranges::count_if(sides, [&](int side) { return !on_border_[side]; });
    if (free == 0 || slack_of(rest, k) > 0.95 * wanted) return false;
    const double lack = (wanted - slack_of(rest, k)) * std::min(rest[(k + 1) % 3], rest[(k + 2) % 3]);
    for (int j = 0; j < 3; ++j) {
      if (!on_border_[sides[j]]) rest_[sides[j]] += (j == k ? -lack : lack) / static_cast<double>(free);
    }
    return true;
  }

  const Garment& garment_;
  EdgeIndex index_;
  std::vector<Squeeze> squeezes_;  // of each UV
  // Of each edge.
  std::vector<bool> on_border_;
  std::vector<double> flat_;
  std::vector<double> rest_;
};

}  // namespace

void ease(Garment& garment) { Easer(garment).write(garment.eased_uvs, garment.eased_triangles); }

}  // namespace sateen
