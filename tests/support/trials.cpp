#include "tests/support/trials.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "host/scene/presets.h"
#include "tests/support/scenes.h"

namespace sateen::test {
namespace {

class Draw {
 public:
  explicit Draw(unsigned seed) : engine_(seed) {}

  double between(double low, double high) { return low + (high - low) * static_cast<double>(engine_()) / 4294967296.0; }
  double scale(double low, double high) { return std::exp(between(std::log(low), std::log(high))); }
  int index(int count) { return static_cast<int>(between(0, count)); }
  bool chance(double share) { return between(0, 1) < share; }
  Vec3d direction() { return normalized(Vec3d{between(-1, 1), between(-1, 1), between(-1, 1)}); }

 private:
  std::mt19937 engine_;
};

// A preset, or anything from chiffon to card.
Fabric random_fabric(Draw& draw, double size) {
  const auto names = preset_names();
  Fabric fabric = preset_fabric(names[draw.index(static_cast<int>(names.size()))]).value_or(Fabric{});
  if (draw.chance(0.6)) {
    const double stretch = draw.scale(30, 1e5);
    const double bending = draw.scale(1e-7, 1e-2);
    fabric.density = draw.scale(0.02, 1);
    fabric.stretch = {stretch, stretch * draw.scale(0.2, 1)};
    fabric.shear = fabric.stretch[1] * draw.scale(0.002, 0.4);
    fabric.poisson = draw.chance(0.5) ? draw.between(0, 0.5) : 0;
    fabric.bending = {bending, bending * draw.scale(0.3, 1)};
  }
  fabric.thickness = std::min(fabric.thickness, size / 100);
  fabric.damping = draw.chance(0.5) ? draw.scale(1e-4, 0.05) : 0;
  return fabric;
}

// Moves a triangle's first corner to a share of its height above the opposite edge.
void make_sliver(Mesh& mesh, const Triangle& corners, double share) {
  const Vec3d middle = 0.5 * (mesh.points[corners[1]] + mesh.points[corners[2]]);
  mesh.points[corners[0]] = middle + share * (mesh.points[corners[0]] - middle);
}

bool is_unfolded(const Mesh& mesh) {
  return std::ranges::all_of(mesh.triangles, [&](const Triangle& t) {
    return cross(mesh.points[t[1]] - mesh.points[t[0]], mesh.points[t[2]] - mesh.points[t[0]]).y > 0;
  });
}

Mesh random_mesh(Draw& draw, const Grid& grid, std::string& description) {
  Mesh mesh = grid_mesh(grid);
  const double length = grid.spacing * (grid.columns - 1);
  if (draw.chance(0.4)) {
    Mesh graded = mesh;
    const double ratio = draw.scale(2, 20);  // of the widest column to the narrowest
    for (Vec3d& point : graded.points) point.x = length * (std::pow(ratio, point.x / length) - 1) / (ratio - 1);
    if (is_unfolded(graded)) mesh = std::move(graded);
    description += fmt::format(", graded {:.0f}", ratio);
  }
  for (int slivers = draw.chance(0.4) ? 1 + draw.index(3) : 0; slivers > 0; --slivers) {
    Mesh cut = mesh;
    const double share = draw.scale(0.005, 0.1);
    make_sliver(cut, cut.triangles[draw.index(static_cast<int>(cut.triangles.size()))], share);
    if (!is_unfolded(cut)) continue;
    mesh = std::move(cut);
    description += fmt::format(", sliver {:.3f}", share);
  }
  return mesh;
}

// An edge, two corners, or any one vertex.
std::vector<int> random_pins(Draw& draw, const Grid& grid) {
  const int kind = draw.index(3);
  if (kind == 0) return {draw.index(grid.columns * grid.rows)};
  if (kind == 1) return {0, grid.rows - 1};
  std::vector<int> edge;
  edge.reserve(grid.rows);
  for (int row = 0; row < grid.rows; ++row) edge.push_back(row);
  return edge;
}

std::vector<double> mass_shares(const Mesh& mesh) {
  std::vector<double> shares(mesh.points.size());
  double total = 0;
  for (const Triangle& t : mesh.triangles) {
    const double area = norm(cross(mesh.points[t[1]] - mesh.points[t[0]], mesh.points[t[2]] - mesh.points[t[0]]));
    for (const int corner : t) shares[corner] += area / 3;
    total += area;
  }
  for (double& share : shares) share /= total;
  return shares;
}

// A drift, a spin, and a wave along the normal.
std::vector<float> random_velocities(Draw& draw, const Mesh& mesh, double size) {
  const double speed = std::sqrt(kGravity * size) * draw.scale(0.1, 1);
  const Vec3d drift = (0.5 * speed) * draw.direction();
  const Vec3d spin = (2 * speed / size) * draw.direction();
  const Vec3d wave = (draw.between(1, 6) / size) * draw.direction();
  const double flex = draw.between(0, 0.3) * speed;
  std::vector<float> values;
  for (const Vec3d& point : mesh.points) {
    const Vec3f v = vec_cast<float>(drift + cross(spin, point) + Vec3d{0, flex * std::sin(dot(wave, point)), 0});
    values.insert(values.end(), {v.x, v.y, v.z});
  }
  return values;
}

// Per kilogram. The spin and the kinetic energy of thrown cloth are about its centre.
struct Totals {
  Vec3d centre{}, momentum{}, spin{};
  double kinetic = 0;
};

Totals totals_of(const Engine& engine, std::span<const double> shares) {
  const std::shared_ptr<const std::vector<float>> positions = engine.positions();
  const SharedArray velocities = engine.array(Output::kVelocities);
  const auto vector_at = [](const float* values, std::size_t i) {
    return Vec3d{values[3 * i], values[3 * i + 1], values[3 * i + 2]};
  };
  Totals totals;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const Vec3d point = vector_at(positions->data(), i);
    const Vec3d velocity = vector_at(velocities.data.get(), i);
    totals.centre += shares[i] * point;
    totals.momentum += shares[i] * velocity;
    totals.spin += shares[i] * cross(point, velocity);
    totals.kinetic += shares[i] * dot(velocity, velocity) / 2;
  }
  totals.spin += -cross(totals.centre, totals.momentum);
  return totals;
}

void note_hanging(Trial& trial, const Totals& first, const Totals& now, double size) {
  const double lift = now.kinetic / kGravity + now.centre.y - first.centre.y;
  trial.energy_gain = std::max(trial.energy_gain, lift / size);
}

void note_thrown(Trial& trial, const Totals& first, const Totals& now) {
  const auto own_energy = [](const Totals& of) { return of.kinetic - dot(of.momentum, of.momentum) / 2; };
  const double kept = dot(now.spin, first.spin) / dot(first.spin, first.spin);
  trial.energy_gain = std::max(trial.energy_gain, own_energy(now) / own_energy(first) - 1);
  trial.momentum_error =
      std::max(trial.momentum_error, norm(now.momentum - first.momentum) / std::sqrt(2 * first.kinetic));
  trial.spin_gain = std::max(trial.spin_gain, norm(now.spin) / norm(first.spin) - 1);
  trial.spin_loss = std::max(trial.spin_loss, 1 - kept);
}

}  // namespace

Trial run_trial(unsigned seed, const TrialSize& trial_size, const EngineOptions& options) {
  Draw draw(seed);
  const bool thrown = seed % 2 == 1;
  const double size = draw.scale(0.02, 5);
  const int columns = 4 + draw.index(trial_size.most_side - 3);
  const Grid grid{columns, 3 + draw.index(columns - 2), size / (columns - 1), draw.between(0, 0.3), 0, seed};
  const Fabric fabric = random_fabric(draw, size);
  Trial trial;
  trial.description = fmt::format(
      "seed {}: {:.3f} m, {} x {}, density {:.2g}, stretch {:.2g}, shear {:.2g}, bending {:.1e}, damping {:.1g}", seed,
      size, grid.columns, grid.rows, fabric.density, fabric.stretch[0], fabric.shear, fabric.bending[0],
      fabric.damping);
  const Mesh mesh = random_mesh(draw, grid, trial.description);
  Cloth cloth = cloth_of(mesh, fabric);
  cloth.grain = Vec3d{1, 0, draw.between(-1, 1)};
  if (!thrown) cloth.pins = {{random_pins(draw, grid), {}}};
  SceneDescription scene = scene_of({cloth});
  if (thrown) scene.gravity = {};

  EngineOptions observed = options;
  observed.observed = true;
  Engine engine({std::make_shared<const SceneDescription>(scene)}, observed);
  if (thrown) engine.set_velocities(std::array{0}, random_velocities(draw, mesh, size));
  const std::vector<double> shares = mass_shares(mesh);
  const Totals first = totals_of(engine, shares);
  const double frames = trial_size.falls * std::sqrt(size / kGravity) * scene.time.fps;
  for (int frame = 0; frame < frames && trial.status == WorldStatus::kOk; ++frame) {
    engine.step();
    trial.status = engine.report(0).status;
    if (thrown) {
      note_thrown(trial, first, totals_of(engine, shares));
    } else {
      note_hanging(trial, first, totals_of(engine, shares), size);
    }
  }
  return trial;
}

}  // namespace sateen::test
