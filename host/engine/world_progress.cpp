#include "host/engine/world_progress.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/scene/deformation.h"

namespace sateen {
namespace {

constexpr int kMostRetries = 3;       // each doubles the substeps
constexpr double kRestSpeed = 1e-3;   // m/s
constexpr int kNapFrames = 32;        // it takes one step in so many, which shows a fall that starts slowly
constexpr int kRegionNapFrames = 64;  // likewise for a sleeping region, whose rim is watched meanwhile
constexpr double kJumpFactor = 3;     // on the mean speed that a frame's causes explain
constexpr double kJumpAllowance = 3;  // m/s, for the release of stored energy
constexpr float kLeastRelief = 0.9F;  // share of an overstretch that a higher penalty may leave
constexpr int kListedConflicts = 16;
// An over-relaxed error changes sign with each iteration, and from x + h v more than a third of that grows.
constexpr float kSingleIterationRelaxation = 1.25F;
// What contacts may store, as a lift of the cloth over its size. The ledger does not see that energy.
constexpr double kContactLift = 0.05;
constexpr double kSpinRadius = 0.1;  // m: at which a collider's spin counts as a speed

double frames_to_rest(const SceneDescription& scene) { return std::max(2.0, double{kRestTime} * scene.time.fps); }

bool is_touching(const Tally& tally) { return tally.contacts + tally.self_contacts + tally.particle_pairs > 0; }

// Those of a robot's links, as opposed to free bodies.
bool has_coupled_modes(const World& world, const SceneDescription& scene) {
  const auto is_free = [](const Collider& collider) { return collider.mass > 0; };
  return world.modes.count != kBodyModes * std::ranges::count_if(scene.colliders, is_free);
}

std::vector<int> all_records(const SceneDescription& scene) {
  std::vector<int> all(std::ranges::count_if(scene.colliders, is_in_table));
  std::iota(all.begin(), all.end(), 0);
  return all;
}

// m/s, and not finite if any is not.
double top_speed(std::span<const Mover> movers) {
  double top = 0;
  for (const Mover& mover : movers) {
    const double speed = norm(mover.velocity.linear) + kSpinRadius * norm(mover.velocity.angular);
    if (mover.drive != Drive::kKeyed) top = std::isfinite(speed) ? std::max(top, speed) : kUnlimited;
  }
  return top;
}

}  // namespace

WorldProgress::WorldProgress(std::shared_ptr<const SceneDescription> scene, WorldFacts facts, const Makeup& makeup,
                             const EngineOptions& options)
    : scene_(std::move(scene)),
      facts_(std::move(facts)),
      makeup_(makeup),
      fixed_work_(options.fixed_work),
      tuning_(options.tuning) {}

void WorldProgress::reset(const Tally& tally) {
  History fresh;
  fresh.movers = Movers(*scene_);
  fresh.report.untangling = facts_.untangling;
  fresh.report.colours = facts_.colours;
  fresh.report.patch_levels = makeup_.world.levels;
  fresh.report.frames = -blend_frames(*scene_);
  fresh.report.warnings = facts_.warnings;
  fresh.report.tolerance = convergence().tolerance();
  restore(fresh);
  disturb(tally);
  history_.untouched = fresh.report.frames == 0;
  const Pace first = pace();
  history_.report.substeps = first.substeps;
  history_.report.iterations = first.iterations;
}

void WorldProgress::restore(const History& history) {
  history_ = history;
  history_.watch.placed |= history_.movers.size() < std::ssize(scene_->colliders);
  history_.movers.extend(*scene_);
  attempt_ = 0;
  all_awake_ = false;
  retry_ = {};
  sweep_ = facts_.guides.sweep(report().frames);
}

void WorldProgress::disturb(const Tally& tally) {
  history_.report.top_speed = tally.top_speed;
  history_.report.kinetic_energy = tally.energy;
  history_.report.at_rest = false;
  history_.report.findings.strain = strain_of(tally);
  history_.last = tally;
  // The lists still hold the contacts from before.
  history_.last.contacts = history_.last.self_contacts = 0;
  history_.last.contact_force = {};
  history_.ledger = {};
  history_.quiet_frames = 0;
  wake();
  history_.untouched = false;
}

void WorldProgress::set_materials(std::shared_ptr<const SceneDescription> scene, WorldFacts facts, const World& world) {
  makeup_.world = world;
  facts.first_file_vertex = facts_.first_file_vertex;
  scene_ = std::move(scene);
  facts_ = std::move(facts);
  history_.report.warnings = facts_.warnings;
}

void WorldProgress::show_as_placed(float* positions) const {
  if (!history_.untouched) return;
  float* next = positions + 3 * std::int64_t{facts_.first_file_vertex};
  for (const Vec3f& point : facts_.placed) next = std::ranges::copy(std::array{point.x, point.y, point.z}, next).out;
}

// A pinch gets its force from the substep.
int WorldProgress::least_after(const Tally& tally) const {
  const std::vector<int> near = awake();
  if (may_pinch(outlook(), near) || any_gives_way(outlook(), near)) return steady_pace(*scene_, facts_).substeps;
  return least_substeps(makeup_, *scene_, facts_, tally);
}

Pace WorldProgress::pace() const {
  Pace pace = steady_pace(*scene_, facts_);
  if (!fixed_work_ && scene_->solver.substeps == 0)
    pace.substeps = std::max(least_after(history_.last), substeps_for_impact(outlook()));
  pace.substeps = std::max({pace.substeps, history_.asked.substeps, retry_.substeps});
  pace.iterations = std::max({pace.iterations, history_.asked.iterations, retry_.iterations});
  pace.firmness = std::max(history_.asked.firmness, retry_.firmness);
  return pace;
}

bool WorldProgress::is_asleep() const {
  return history_.still_frames >= frames_to_rest(*scene_) && history_.still_frames % kNapFrames != 0 && !fixed_work_ &&
         !sleepless_ && !is_eventful(outlook(), awake());
}

// A world that is all but still comes to rest as a whole.
bool WorldProgress::dozes() const {
  return !fixed_work_ && !sleepless_ && report().frames % kRegionNapFrames != 0 && may_doze(makeup_, outlook()) &&
         (history_.last.top_speed > kRestSpeed || is_eventful(outlook(), awake()));
}

// Cloth that nothing holds would drift on, however slowly.
bool WorldProgress::lies_still(const Tally& tally, std::span<const Mover> movers) const {
  const bool is_held = tally.contacts > 0 || has_pinned_piece();
  const bool bodies_move = std::ranges::any_of(movers, [](const Mover& mover) {
    return mover.drive == Drive::kFree && top_speed({&mover, 1}) > kStillMeanSpeed;
  });
  return (is_held || tally.top_speed == 0) && tally.top_speed < kStillTopSpeed &&
         2 * tally.energy < facts_.mass * kStillMeanSpeed * kStillMeanSpeed && !bodies_move &&
         !has_coupled_modes(makeup_.world, *scene_) && tally.conflicts == 0 && !is_eventful(outlook(), awake());
}

std::optional<Leaping> WorldProgress::leaping() const {
  if (fixed_work_ || history_.descends || history_.ledger.is_in_debt() || !awake().empty()) return std::nullopt;
  return leaping_for(makeup_, outlook(), tuning_);
}

Clock WorldProgress::clock() const {
  Clock clock;
  if (is_idle() || is_asleep()) return clock;
  const std::optional<Leaping> leaps = leaping();
  const Pace chosen = leaps ? Pace{leaps->substeps} : pace();
  clock.frame_start = time();
  clock.step = 1 / (scene_->time.fps * chosen.substeps);
  clock.h = static_cast<float>(clock.step);
  clock.relaxation =
      chosen.iterations > 1 ? tuning_.relaxation : std::min(tuning_.relaxation, kSingleIterationRelaxation);
  clock.firmness = chosen.firmness;
  clock.origin = vec_cast<float>(history_.drifted);
  clock.drift = vec_cast<float>(drift());
  clock.substeps = chosen.substeps;
  clock.iterations = chosen.iterations;
  clock.leaps = leaps ? leaps->leaps : 0;
  clock.levels = leaps ? 0 : levels_needed(makeup_, facts_, clock.step, tuning_);
  clock.soft_bending = leaps || bends_softly(makeup_, facts_, clock.step, tuning_);
  clock.asleep_until = !leaps && dozes() ? chosen.substeps : 0;
  clock.phase = Phase::kOpening;
  clock.first_order = history_.ledger.is_in_debt();
  clock.crowded = may_pinch(outlook(), all_records(*scene_));
  return clock;
}

std::vector<int> WorldProgress::awake() const {
  return all_awake_ ? all_records(*scene_) : colliders_near(outlook(), range_of_cloth(outlook()));
}

// Whether the cloth and a collider that was left out have come near each other.
bool WorldProgress::has_strayed(const Tally& tally, std::span<const Mover> movers) const {
  if (all_awake_) return false;
  const Box range = range_of_cloth(outlook());
  const Box reached = merged(range, tally.box);
  const bool has_left = !(reached.low == range.low && reached.high == range.high);
  return (has_left && colliders_near(outlook(), reached) != awake()) ||
         (makeup_.world.modes.count > 0 && has_link_strayed(outlook(), awake(), reached, movers));
}

bool WorldProgress::has_free_piece() const { return facts_.first_free <= time() + 1 / scene_->time.fps; }

bool WorldProgress::has_jumped(const Tally& tally) const {
  const auto mean_speed = [&](double energy) { return std::sqrt(2 * energy / facts_.mass); };
  const double explained =
      mean_speed(history_.last.energy) + norm(scene_->gravity) / scene_->time.fps + driving_speed(outlook());
  return mean_speed(tally.energy) > kJumpFactor * explained + kJumpAllowance;
}

// The air that cloth carries gives its energy back.
bool WorldProgress::is_driven() const {
  return driving_speed(outlook()) > 0 || !scene_->fields.empty() || (scene_->wind && scene_->wind->is_carried);
}

bool WorldProgress::has_burst(const Tally& tally) {
  const double lift = is_touching(tally) || is_touching(history_.last) ? kContactLift * facts_.size : 0;
  return !fixed_work_ && !is_driven() &&
         history_.ledger.refuses(tally, facts_.mass, facts_.mass * pacing_gravity(*scene_) * lift);
}

void WorldProgress::ask_for_more(const Tally& tally) {
  std::optional<Pace> more = convergence().for_retry(pace(), tally, history_.last);
  // A higher penalty fails to help where the sweeps fall short, and where a limit is being pulled apart. Shorter
  // substeps tell the two apart; a yet higher penalty would only burst the cloth.
  const bool is_futile = more && more->firmness > pace().firmness && retry_.firmness > history_.asked.firmness &&
                         tally.overstretch > kLeastRelief * doubted_overstretch_;
  if (is_futile) more = was_futile_ ? std::nullopt : convergence().shortened(pace());
  was_futile_ = is_futile;
  doubted_overstretch_ = tally.overstretch;
  if (more) {
    retry_ = *more;
    ++history_.report.retries;
  } else {
    history_.report.status = WorldStatus::kUnconverged;
    history_.report.most_residual = std::max<double>(history_.report.most_residual, tally.residual);
  }
}

bool WorldProgress::judge(const Tally& tally, std::span<const Mover> movers) {
  if (is_idle() || is_asleep()) return true;
  const bool finite = std::isfinite(tally.energy) && std::isfinite(top_speed(movers));
  if (leaping() && (!finite || tally.touched != 0 || !can_leap(tally) || has_jumped(tally))) {
    history_.descends = true;
    return false;
  }
  if (finite && has_strayed(tally, movers)) {
    all_awake_ = true;
    return false;
  }
  if (finite && has_burst(tally)) {
    ++history_.report.retries;
    return false;
  }
  // A jump that stays the same with half the step is real, as when stretched cloth is let go.
  const bool confirmed = attempt_ > 0 && tally.energy < 4 * doubted_energy_ && doubted_energy_ < 4 * tally.energy;
  if (finite && !fixed_work_ && !convergence().accepts(tally, history_.last)) {
    ask_for_more(tally);
    return false;
  }
  if (finite && (fixed_work_ || confirmed || !has_jumped(tally))) return true;
  doubted_energy_ = tally.energy;
  if (fixed_work_ || attempt_ == kMostRetries) {
    history_.report.status = finite ? WorldStatus::kUnstable : WorldStatus::kNonFinite;
  } else {
    retry_.substeps = 2 * pace().substeps;
    ++attempt_;
    ++history_.report.retries;
  }
  return false;
}

void WorldProgress::finish_frame(const Tally& tally, std::span<const Mover> movers, const Locator& locate) {
  if (is_idle()) return;
  if (is_asleep()) {
    ++history_.still_frames;
    history_.movers.pass_frame(*scene_);
  } else {
    note_step(tally, movers, locate);
  }
  sweep_ = facts_.guides.sweep(++history_.report.frames);
  note_rest();
}

void WorldProgress::note_step(const Tally& tally, std::span<const Mover> movers, const Locator& locate) {
  const Pace taken = pace();
  WorldReport& report = history_.report;
  history_.still_frames = lies_still(tally, movers) ? history_.still_frames + 1 : 0;
  note_work(tally);
  if (!fixed_work_) history_.asked = convergence().for_next(taken, least_after(tally), tally, history_.last);
  history_.descends |= is_touching(tally);
  report.residual = tally.residual;
  report.most_residual = std::max(report.most_residual, report.residual);
  report.tolerance = convergence().tolerance();
  history_.ledger.note_frame(tally, facts_.mass, is_driven());
  report.contacts = tally.contacts;
  report.self_contacts = tally.self_contacts;
  report.particle_pairs = tally.particle_pairs;
  report.top_speed = tally.top_speed;
  report.kinetic_energy = tally.energy;
  report.contact_force = vec_cast<double>(tally.contact_force);
  report.held_back = std::max<double>(report.held_back, tally.held_back);
  report.conflict_frames += static_cast<int>(report.frames >= 0 && (tally.conflict >= 0 || tally.tangle >= 0));
  note_conflict(tally.conflict, false, locate);
  note_conflict(tally.tangle, true, locate);
  history_.drifted += (1 / scene_->time.fps) * drift();
  history_.last = tally;
  history_.untouched = false;
  history_.movers.read(*scene_, movers);
  attempt_ = 0;
  all_awake_ = false;
  retry_ = {};
}

void WorldProgress::pass_verdict(const CrossingCount& count) {
  WorldReport& report = history_.report;
  report.findings = findings_of(history_.last, count);
  report.frame_status = status_of_frame(history_.last, count);
  const std::optional<Fault> fault = history_.watch.judge(*scene_, history_.last, count, facts_.first_file_vertex);
  // The frames of a blend are no part of the result.
  if (!fault || report.status != WorldStatus::kOk || report.frames < 0) return;
  report.status = fault->status;
  report.lapse = {report.frames, fault->remark};
}

// A leap counts as a substep of one iteration.
void WorldProgress::note_work(const Tally& tally) {
  const std::optional<Leaping> leaps = leaping();
  const Pace taken = leaps ? Pace{leaps->substeps * leaps->leaps, 1} : pace();
  WorldReport& report = history_.report;
  report.substeps = taken.substeps;
  report.iterations = taken.iterations;
  report.most_substeps = std::max(report.most_substeps, taken.substeps);
  report.vertex_updates += (facts_.vertex_count - std::llround(tally.dormant)) * taken.substeps * taken.iterations;
}

void WorldProgress::note_rest() {
  const bool quiet = std::max<double>(history_.last.top_speed, top_speed(movers().states())) < kRestSpeed &&
                     time() > last_event(*scene_);
  history_.quiet_frames = quiet ? history_.quiet_frames + 1 : 0;
  history_.report.at_rest = history_.quiet_frames >= frames_to_rest(*scene_);
}

void WorldProgress::note_conflict(int vertex, bool with_cloth, const Locator& locate) {
  if (vertex < 0 ||
      std::ranges::count(history_.report.conflicts, with_cloth, &Conflict::with_cloth) >= kListedConflicts)
    return;
  history_.report.conflicts.push_back(
      {std::max(history_.report.frames + 1, 0), vertex - facts_.first_file_vertex, locate(vertex), with_cloth});
}

}  // namespace sateen
