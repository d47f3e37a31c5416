#include "host/engine/method.h"

#include <algorithm>
#include <cmath>

#include "host/model/patch_weights.h"
#include "host/model/rates.h"
#include "kernels/data/access.h"
#include "kernels/step.h"

namespace sateen {
namespace {

constexpr double kStableShare = 0.97;  // of the longest leap that the bound on the membrane allows
// In a substep. 2 is stable at rest, but wrinkles stiffen hinges; at 1.8 a twisted sheet gains energy.
constexpr double kRadiansOfBending = 1;
constexpr double kDescentsPerSubstep = 4;  // pins go straight through a substep, and fields stay as they are
constexpr double kDescentsInAir = 2;       // whose drag stays as it is too; at 4 a falling sheet is 0.3% too slow
constexpr double kEdgesPerSearch = 0.5;    // farther, and self-contact lists the neighbours in a smooth sheet
constexpr double kLeapsPerSubstep = 10;    // what bending, detection and the commit cost

constexpr double kLeastDrowsy = 0.25;      // of the vertices; fewer do not pay for their rim
constexpr double kCalmestShare = 1.0 / 3;  // of the steady pace

bool is_plain_but_for_modes(const Makeup& makeup, const SceneDescription& scene) {
  const World& world = makeup.world;
  return !makeup.has_lasting_rows && !world.limited && !world.plastic && !world.has_balls &&
         world.avatar_chunks.count == 0 && (!scene.wind || scene.wind->is_still());
}

bool is_plain_cloth(const Makeup& makeup, const SceneDescription& scene) {
  return makeup.world.modes.count == 0 && is_plain_but_for_modes(makeup, scene);
}

}  // namespace

// Inertia outweighs stiffness on a patch that is wider than a wave goes, and so it leaves nothing for wider ones.
int levels_needed(const Makeup& makeup, const WorldFacts& facts, double h, const Tuning& tuning) {
  const World& world = makeup.world;
  if (world.limited || world.modes.count > 0 || world.has_balls || facts.has_matter) return world.levels;
  const double way = facts.wave_speed * std::sqrt(h * (h + world.damping));
  double radius = facts.edge;
  for (int level = 0; level < world.levels; ++level) {
    radius *= kPatchGrowth;
    if (radius > tuning.last_level * way && !bends_stiffly(world, level, static_cast<float>(h), tuning))
      return level + 1;
  }
  return world.levels;
}

bool bends_softly(const Makeup& makeup, const WorldFacts& facts, double h, const Tuning& tuning) {
  return facts.rates.bending * h * (h + makeup.world.damping) < tuning.soft_bending;
}

// Cloth in contact steps to first order, whose error goes with the substep times the acceleration. The steady pace is
// that of a free fall.
int least_substeps(const Makeup& makeup, const SceneDescription& scene, const WorldFacts& facts, const Tally& last) {
  const int steady = steady_pace(scene, facts).substeps;
  if (scene.solver.substeps > 0 || last.contacts + last.self_contacts == 0 || !is_plain_but_for_modes(makeup, scene))
    return steady;
  const double acceleration = std::sqrt(last.agitation / facts.mass) * scene.time.fps;
  return static_cast<int>(std::ceil(steady * std::clamp(acceleration / pacing_gravity(scene), kCalmestShare, 1.0)));
}

std::optional<Leaping> leaping_for(const Makeup& makeup, const Outlook& outlook, const Tuning& tuning) {
  const SceneDescription& scene = outlook.scene;
  const WorldFacts& facts = outlook.facts;
  if (scene.solver.substeps > 0 || scene.solver.iterations > 0 || !is_plain_cloth(makeup, scene) ||
      makeup.world.damping > 0 || makeup.world.speed_limit < kHuge || outlook.movers.hold_cloth() ||
      !can_leap(outlook.last)) {
    return std::nullopt;
  }
  const double frame = 1 / scene.time.fps;
  const double descents = steady_pace(scene, facts).substeps;
  const double speed = std::max<double>(outlook.last.top_speed, driving_speed(outlook));
  const double for_search = makeup.world.clusters.count > 0 ? speed / (kEdgesPerSearch * facts.edge) : 0;
  const double least = descents / (scene.wind ? kDescentsInAir : kDescentsPerSubstep);
  const double substeps = std::ceil(std::max(std::clamp(frame * for_search, least, descents),
                                             std::sqrt(facts.rates.bending) * frame / kRadiansOfBending));
  // Looking ahead by a share s of a leap takes the limit on its angle from 2 to 2 / sqrt(1 + 2 s).
  const double angle = kStableShare * 2 / std::sqrt(1 + 2 * tuning.leap_damping);
  const double in_frame = std::max(std::sqrt(facts.rates.membrane) * frame / angle, descents) *
                          std::max(quality_factor(scene.solver.quality), 1.0);
  const double leaps = std::ceil(in_frame / substeps);
  const bool pays = substeps * (leaps + kLeapsPerSubstep) <= descents * tuning.leaps_per_descent && leaps <= kMostLeaps;
  if (!pays) return std::nullopt;
  return Leaping{static_cast<int>(substeps), static_cast<int>(leaps)};
}

bool may_doze(const Makeup& makeup, const Outlook& outlook) {
  return outlook.last.drowsy > kLeastDrowsy * outlook.facts.vertex_count && outlook.last.conflicts == 0 &&
         is_plain_cloth(makeup, outlook.scene) && makeup.world.buckets.count == 0 && outlook.scene.fields.empty();
}

bool can_leap(const Tally& tally) { return tally.stretch < kRatedStretch; }

}  // namespace sateen
