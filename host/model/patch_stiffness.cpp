#include "host/model/patch_stiffness.h"

#include <algorithm>
#include <cmath>

namespace sateen {
namespace {

// The patches that move one row, each with the size of the row's gradient along it.
class Crowd {
 public:
  struct Member {
    int patch;
    double gradient;
  };

  // `gradient` takes a patch's weights at the vertices.
  template <std::size_t N, class Gradient>
  Crowd(const PatchLevel& level, const std::array<int, N>& vertices, const Gradient& gradient) {
    for (const int vertex : vertices) {
      for (const int patch : level.shares[vertex].patches) {
        if (patch < 0 || std::ranges::count(members(), patch, &Member::patch) > 0) continue;
        std::array<double, N> weights{};
        for (std::size_t k = 0; k < N; ++k) weights[k] = level.shares[vertices[k]].weight_of(patch);
        members_[count_++] = {patch, gradient(weights)};
        total_ += members().back().gradient;
      }
    }
  }

  [[nodiscard]] std::span<const Member> members() const { return {members_.data(), count_}; }
  [[nodiscard]] double crowded_square(const Member& member) const { return member.gradient * total_; }

 private:
  std::array<Member, 24> members_{};
  std::size_t count_ = 0;
  double total_ = 0;
};

// Shares each member's squared gradient among the row's vertices that its patch holds.
template <std::size_t N, class Take>
void share_out(const PatchLevel& level, const std::array<int, N>& vertices, const Crowd& crowd, const Take& take) {
  for (const Crowd::Member& member : crowd.members()) {
    const auto holds = [&](int vertex) { return level.shares[vertex].place_of(member.patch) >= 0; };
    const double share = crowd.crowded_square(member) / static_cast<double>(std::ranges::count_if(vertices, holds));
    for (const int vertex : vertices) {
      if (holds(vertex)) take(vertex, level.shares[vertex].place_of(member.patch), share);
    }
  }
}

void add_bending(std::vector<PatchBending>& patches, const Crowd& crowd, double damping) {
  for (const Crowd::Member& member : crowd.members()) {
    patches[member.patch].stiffness += crowd.crowded_square(member);
    patches[member.patch].damping += damping * crowd.crowded_square(member);
  }
}

}  // namespace

std::vector<std::array<float, 4>> patch_slopes(const Surface& surface, const PatchLevel& level) {
  std::vector<std::array<float, 4>> result(surface.size());
  for (std::size_t index = 0; index < surface.triangles.size(); ++index) {
    const FlatTriangle slopes = slopes_of(surface.flat[index]);
    const double area = area_of(surface.flat[index]);
    if (surface.cloth[surface.triangles[index][0]]->solid) continue;
    const Crowd crowd(level, surface.triangles[index], [&](const std::array<double, 3>& w) {
      return norm(w[0] * slopes[0] + w[1] * slopes[1] + w[2] * slopes[2]);
    });
    share_out(level, surface.triangles[index], crowd, [&](int vertex, int place, double share) {
      result[vertex][place] += static_cast<float>(share * area / (3 * surface.area[vertex]));
    });
  }
  for (const SolidElement& solid : surface.solids) {
    const Crowd crowd(level, solid.corners, [&](const std::array<double, 4>& w) {
      return norm(w[0] * solid.slopes[0] + w[1] * solid.slopes[1] + w[2] * solid.slopes[2] + w[3] * solid.slopes[3]);
    });
    const double mass = solid.volume * surface.cloth[solid.corners[0]]->solid.value_or(SoftSolid{}).density;
    share_out(level, solid.corners, crowd, [&](int vertex, int place, double share) {
      result[vertex][place] += static_cast<float>(share * mass / (4 * surface.mass[vertex]));
    });
  }
  for (const Link& link : surface.links) {
    const Crowd crowd(level, link.ends,
                      [&](const std::array<double, 2>& w) { return std::abs(w[0] - w[1]) / link.length; });
    share_out(level, link.ends, crowd, [&](int vertex, int place, double share) {
      result[vertex][place] = std::max(result[vertex][place], static_cast<float>(share));
    });
  }
  return result;
}

std::vector<PatchBending> patch_bending(const Surface& surface, const std::vector<RestPlate>& plates,
                                        const PatchLevel& level, const std::vector<bool>& still) {
  std::vector<PatchBending> result(level.patch_count);
  for (std::size_t index = 0; index < plates.size(); ++index) {
    const RestPlate& rest = plates[index];
    const std::array<Hinge<float>, 3> hinges{hinge_of(rest.unfolded, rest.plate, 0),
                                             hinge_of(rest.unfolded, rest.plate, 1),
                                             hinge_of(rest.unfolded, rest.plate, 2)};
    const Crowd crowd(level, rest.stencil, [&](std::array<double, 6> lift) {
      for (int k = 0; k < 6; ++k) lift[k] = still[rest.stencil[k]] ? 0 : lift[k];
      const auto angle = [&](int k) {
        return static_cast<float>(hinges[k].corner.z * lift[k] + hinges[k].start.z * lift[(k + 1) % 3] +
                                  hinges[k].end.z * lift[(k + 2) % 3] + hinges[k].wing.z * lift[3 + k]);
      };
      const Vec3f angles{angle(0), angle(1), angle(2)};
      return std::sqrt(std::max(0.F, dot(angles, rest.plate.stiffness * angles)));
    });
    add_bending(result, crowd, surface.triangle_fabric[index]->damping);
  }
  for (const Bend& bend : surface.bends) {
    const Crowd crowd(level, bend.vertices, [&](const std::array<double, 3>& w) {
      return std::sqrt(bend.stiffness) *
             std::abs(w[0] * bend.weights[0] + w[1] * bend.weights[1] + w[2] * bend.weights[2]);
    });
    add_bending(result, crowd, surface.fabric(bend.vertices[1]).damping);
  }
  return result;
}

}  // namespace sateen
