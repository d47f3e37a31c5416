#include "host/model/terms/air.h"

#include <cmath>
#include <random>

#include "host/model/world_parts.h"

namespace sateen {
namespace {

// From one wave to the next. Lengths shrink by its cube, as in Kolmogorov's cascade, to an eighth in all.
constexpr double kSwingRatio = 0.94;

// The standard fixes its generators' bits, but not its distributions'.
class Draws {
 public:
  explicit Draws(int seed) : generator_(seed) {}

  double share() { return static_cast<double>(generator_()) / 4294967296.0; }

  Vec3d direction() {
    while (true) {
      const Vec3d point{2 * share() - 1, 2 * share() - 1, 2 * share() - 1};
      if (norm(point) > 0.1 && norm(point) < 1) return normalized(point);
    }
  }

 private:
  std::mt19937 generator_;
};

// The wind carries a wave, which also turns over at the gusts' speed. It points downwind, so the two never cancel.
GustWave wave_of(const Wind& wind, double length, double swing, Draws& draws) {
  Vec3d along = draws.direction();
  if (dot(along, wind.velocity) < 0) along = -along;
  const Vec3d across = normalized(cross(along, draws.direction()));
  return {vec_cast<float>(swing * across), vec_cast<float>((1 / length) * along),
          (dot(along, wind.velocity) + wind.gusts.speed) / length, draws.share()};
}

}  // namespace

Air air_of(const Wind& wind) {
  Air air;
  air.velocity = vec_cast<float>(wind.velocity);
  air.density = static_cast<float>(wind.density);
  if (wind.gusts.speed == 0) return air;
  double mean_square = 0;
  double swing = 1;
  for (int k = 0; k < kGustWaves; ++k, swing *= kSwingRatio) mean_square += swing * swing / 2;
  const double first_swing = wind.gusts.speed / std::sqrt(mean_square);
  Draws draws(wind.gusts.seed);
  double share = 1;
  for (GustWave& wave : air.waves) {
    wave = wave_of(wind, wind.gusts.size * share * share * share, first_swing * share, draws);
    share *= kSwingRatio;
  }
  air.wave_count = kGustWaves;
  return air;
}

void add_wind(Model& model, const WorldParts& parts) {
  if (!parts.scene.wind) return;
  WindArrays<OnHost>& arrays = model.wind;
  arrays.airs.push_back(air_of(*parts.scene.wind));
  for (const int index : parts.layout.triangles) {
    const Fabric& fabric = *parts.surface.triangle_fabric[index];
    arrays.coefficients.push_back({static_cast<float>(fabric.drag_coefficient),
                                   static_cast<float>(fabric.lift_coefficient),
                                   static_cast<float>(fabric.skin_coefficient), 0});
  }
}

void shift_wind(Model& /*own*/, const Starts& /*starts*/) {}

}  // namespace sateen
