#include "host/model/tearing.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "host/scene/elements.h"
#include "kernels/terms/shell/membrane.h"

namespace sateen {
namespace {

// A split relieves the cloth around it. So only strains near the frame's highest tear at once, and others wait.
constexpr double kShareOfHighest = 0.85;
// A lip draws back by the lesser of these shares of the thickness and of the way across its triangles.
constexpr double kInsetOfThickness = 0.1;
constexpr double kInsetOfEdge = 0.02;

struct Pull {
  double load = 0;  // the greatest principal strain, over the tear strain
  Vec3d direction{};
};

Pull pull_on(const FlatTriangle& flat, const std::array<Vec3d, 3>& corners, double tear_strain) {
  const FlatTriangle slopes = slopes_of(flat);
  const Tangents<double> t = tangents_of<double>({slopes[1].x, slopes[2].x, slopes[1].y, slopes[2].y},
                                                 corners[1] - corners[0], corners[2] - corners[0]);
  const double warp = dot(t.warp, t.warp);
  const double weft = dot(t.weft, t.weft);
  const double shear = dot(t.warp, t.weft);
  const double most = (warp + weft) / 2 + std::sqrt((warp - weft) * (warp - weft) / 4 + shear * shear);
  const Vec3d along = warp >= weft ? (most - weft) * t.warp + shear * t.weft : shear * t.warp + (most - warp) * t.weft;
  return {(std::sqrt(most) - 1) / tear_strain, norm(along) > 0 ? along : t.warp};
}

// The splits of one frame.
class Splitter {
 public:
  Splitter(const Surface& surface, const Lists& fans, std::span<const float> positions, const std::vector<bool>& held)
      : surface_(surface), fans_(fans), positions_(positions), held_(held) {
    for (std::size_t index = 0; index < surface.triangles.size(); ++index) {
      const auto& [a, b, c] = surface.triangles[index];
      const double limit = surface.triangle_fabric[index]->tear_strain;
      pulls_.push_back(limit < kUnlimited ? pull_on(surface.flat[index], {point(a), point(b), point(c)}, limit)
                                          : Pull{});
    }
  }

  // Highest first.
  [[nodiscard]] std::vector<int> overloaded() const {
    std::vector<int> found;
    for (int index = 0; index < std::ssize(pulls_); ++index) {
      if (pulls_[index].load > 1) found.push_back(index);
    }
    std::ranges::stable_sort(found, std::greater{}, [&](int index) { return pulls_[index].load; });
    return found;
  }

  std::optional<Tear> tear(const SceneDescription& scene, const std::vector<int>& overloaded) {
    tear_.changes = changes_of(scene);
    tear_.changes.triangles = listed_triangles(scene);
    tear_.changes.insets.resize(surface_.size());
    relieved_.resize(surface_.size());
    double highest = 0;
    for (const int index : overloaded) {
      if (pulls_[index].load < kShareOfHighest * highest) break;
      if (split_at(index)) highest = std::max(highest, pulls_[index].load);
    }
    if (tear_.lips.empty()) return std::nullopt;
    return std::move(tear_);
  }

 private:
  using Parts = std::vector<std::vector<int>>;

  [[nodiscard]] Vec3d point(int vertex) const {
    const std::span<const float> at = positions_.subspan(3 * static_cast<std::size_t>(vertex));
    return {at[0], at[1], at[2]};
  }

  [[nodiscard]] Triangle& present(int triangle) { return tear_.changes.triangles[surface_.listed[triangle]]; }

  // The parts of a vertex's fan that hang together by edges, and lie on one side of a plane through it.
  Parts parts_at(int vertex, const Vec3d& normal) {
    const auto is_ahead = [&](int triangle) {
      const auto& [a, b, c] = surface_.triangles[triangle];
      return dot(normal, point(a) + point(b) + point(c) - 3 * point(vertex)) > 0;
    };
    const auto adjoin = [&](int a, int b) {
      const auto shared =
          std::ranges::count_if(present(a), [&](int at) { return std::ranges::count(present(b), at) > 0; });
      return shared > 1 && is_ahead(a) == is_ahead(b);
    };
    Parts parts;
    for (std::vector<int> left(fans_[vertex].begin(), fans_[vertex].end()); !left.empty();) {
      std::vector<int>& part = parts.emplace_back(1, left.back());
      left.pop_back();
      for (std::size_t next = 0; next < part.size(); ++next) {
        const auto taken = std::ranges::stable_partition(left, [&](int other) { return !adjoin(part[next], other); });
        part.insert(part.end(), taken.begin(), taken.end());
        left.erase(taken.begin(), taken.end());
      }
    }
    return parts;
  }

  // A tear goes on from its tip or from the rim, where the whole fan is pulled hardest.
  [[nodiscard]] double readiness(int vertex) const {
    double load = 0;
    for (const int triangle : fans_[vertex]) load += pulls_[triangle].load;
    const bool on_rim = surface_.neighbours[vertex].size() > fans_[vertex].size();
    return (on_rim ? 2 : 1) * load / static_cast<double>(fans_[vertex].size());
  }

  bool split_at(int triangle) {
    Triangle corners = surface_.triangles[triangle];
    if (std::ranges::any_of(corners, [&](int corner) { return relieved_[corner]; })) return false;
    std::ranges::stable_sort(corners, std::greater{}, [&](int corner) { return readiness(corner); });
    for (const int vertex : corners) {
      const Parts parts = parts_at(vertex, pulls_[triangle].direction);
      if (held_[vertex] || parts.size() < 2) continue;
      divide(vertex, parts);
      for (const int other : surface_.neighbours[vertex]) {
        // Where the cut has reached a rim, the two sides would hang together by one vertex.
        if (const Parts left = parts_at(other, {}); left.size() > 1 && !held_[other]) divide(other, left);
        for (const int farther : surface_.neighbours[other]) relieved_[farther] = true;
        relieved_[other] = true;
      }
      return true;
    }
    return false;
  }

  // The first part keeps the vertex.
  void divide(int vertex, const Parts& parts) {
    Changes& changes = tear_.changes;
    const Vec3d inset = changes.insets[vertex];
    for (std::size_t k = 0; k < parts.size(); ++k) {
      const int copy = k == 0 ? vertex : static_cast<int>(changes.insets.size());
      if (k > 0) {
        changes.added.push_back({vertex, {}, 0});
        changes.insets.push_back(inset);
      }
      for (const int triangle : parts[k]) std::ranges::replace(present(triangle), vertex, copy);
      draw_back(vertex, copy, parts[k]);
    }
  }

  void draw_back(int vertex, int copy, const std::vector<int>& part) {
    Vec3d at_rest{};
    Vec3d now{};
    double edge = 0;
    for (const int triangle : part) {
      for (const int corner : surface_.triangles[triangle]) {
        const Vec3d out = surface_.rest_points[corner] - surface_.rest_points[vertex];
        at_rest += out;
        now += point(corner) - point(vertex);
        edge += norm(out) / static_cast<double>(2 * part.size());
      }
    }
    const double displacement = std::min(kInsetOfThickness * surface_.fabric(vertex).thickness, kInsetOfEdge * edge);
    const double share = displacement / std::max(norm(at_rest), edge);
    tear_.changes.insets[copy] += share * at_rest;
    tear_.lips.push_back({copy, share * now});
  }

  const Surface& surface_;
  const Lists& fans_;
  std::span<const float> positions_;
  const std::vector<bool>& held_;
  std::vector<Pull> pulls_;
  std::vector<bool> relieved_;
  Tear tear_;
};

}  // namespace

bool can_tear(const SceneDescription& scene) {
  const auto panel_tears = [](const auto& panel) { return panel.second.fabric.tear_strain < kUnlimited; };
  return std::ranges::any_of(scene.cloths, [&](const Cloth& cloth) {
    return is_sheet(cloth) && (cloth.fabric.tear_strain < kUnlimited || std::ranges::any_of(cloth.panels, panel_tears));
  });
}

Tearer::Tearer(std::shared_ptr<const SceneDescription> scene) : scene_(std::move(scene)) {
  std::vector<std::string> known_warnings;
  surface_ = make_surface(*scene_, known_warnings);
  std::vector<Edge> corners;
  for (int index = 0; index < std::ssize(surface_.triangles); ++index) {
    for (const int corner : surface_.triangles[index]) corners.push_back({corner, index});
  }
  fans_ = group_items(surface_.size(), corners);
}

std::optional<Tear> Tearer::tear(std::span<const float> positions, const std::vector<bool>& held) const {
  Splitter splitter(surface_, fans_, positions, held);
  const std::vector<int> overloaded = splitter.overloaded();
  return overloaded.empty() ? std::nullopt : splitter.tear(*scene_, overloaded);
}

}  // namespace sateen
