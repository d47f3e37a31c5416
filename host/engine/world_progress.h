// The host's side of one world: it sets each frame's clock, judges the outcome, and keeps the report.
#pragma once

#include <memory>

#include "host/engine/convergence.h"
#include "host/engine/energy_ledger.h"
#include "host/engine/engine.h"
#include "host/engine/method.h"
#include "host/engine/verdict.h"

namespace sateen {

// What the host hands from one frame to the next.
struct History {
  WorldReport report;
  Tally last;
  Movers movers;
  Vec3d drifted{};  // m: the way of the centre of mass, near enough
  Pace asked;       // the least that the last frame's residual asks of the next
  EnergyLedger ledger;
  Watch watch;
  int quiet_frames = 0;
  int still_frames = 0;    // in a row, in which it might have slept
  bool descends = false;   // it has touched something or leapt too far, and leaps no more
  bool untouched = false;  // it is at frame 0, as placed

  // Its next frame is stepped in full.
  void wake() { still_frames = last.drowsy = 0; }
};

class WorldProgress {
 public:
  WorldProgress(std::shared_ptr<const SceneDescription> scene, WorldFacts facts, const Makeup& makeup,
                const EngineOptions& options);

  // `tally` is of the first frame.
  void reset(const Tally& tally);
  void restore(const History& history);
  // After its vertices were given other positions, velocities or masses.
  void disturb(const Tally& tally);
  void set_materials(std::shared_ptr<const SceneDescription> scene, WorldFacts facts, const World& world);

  // The frames of a blend count up to 0. Meanwhile the other worlds wait.
  [[nodiscard]] bool is_blending() const { return report().frames < 0 && !has_stopped(report().status); }
  void set_waiting(bool waiting) { waiting_ = waiting; }
  void end_blend() { history_.report.frames = 0; }
  // Frame 0 shows cloth as it was placed, before it was untangled. This puts that in the positions of all worlds.
  void show_as_placed(float* positions) const;

  // What its guides do in the coming frame.
  [[nodiscard]] const GuideSweep& sweep() const { return sweep_; }
  // For the next attempt at the frame. A world that has stopped, or waits, has no substeps.
  [[nodiscard]] Clock clock() const;
  // The colliders that take part in that attempt, as of colliders_near().
  [[nodiscard]] std::vector<int> awake() const;
  [[nodiscard]] std::vector<Box> collider_sweeps() const { return sweeps_of_colliders(outlook()); }
  [[nodiscard]] bool has_free_piece() const;
  [[nodiscard]] bool has_pinned_piece() const { return time() < facts_.last_free || movers().hold_cloth(); }

  // Whether an attempt is sound. If not, the next has more substeps, or the world has stopped. `movers` is empty if the
  // frame was stepped without them.
  bool judge(const Tally& tally, std::span<const Mover> movers);
  // It is given a vertex as the tally counts them.
  using Locator = std::function<Vec3d(int vertex)>;
  void finish_frame(const Tally& tally, std::span<const Mover> movers, const Locator& locate);

  // After a jump of its cloth or of a collider.
  void note_placing() {
    history_.watch.placed = true;
    wake();
  }
  void wake() { history_.wake(); }
  // For a program that follows each frame's contacts and impulses.
  void set_sleepless(bool sleepless) { sleepless_ = sleepless; }
  // Its coming frame passes without a step.
  [[nodiscard]] bool is_asleep() const;
  [[nodiscard]] bool is_placed() const { return history_.watch.placed; }
  // Whether the frame that it has just finished needs its crossings counted.
  [[nodiscard]] bool is_in_doubt() const { return history_.watch.is_in_doubt(history_.last); }
  // For where it was placed, or else for that frame. `count` is empty if there was no doubt.
  void pass_verdict(const CrossingCount& count);

  [[nodiscard]] bool is_idle() const { return has_stopped(report().status) || waiting_; }
  // s; tracks wait through a blend.
  [[nodiscard]] double track_time() const { return std::max(time(), 0.0); }
  [[nodiscard]] const SceneDescription& scene() const { return *scene_; }
  [[nodiscard]] const WorldFacts& facts() const { return facts_; }
  [[nodiscard]] const History& history() const { return history_; }
  [[nodiscard]] const WorldReport& report() const { return history_.report; }
  [[nodiscard]] const Movers& movers() const { return history_.movers; }
  [[nodiscard]] Movers& movers() { return history_.movers; }

 private:
  [[nodiscard]] double time() const { return report().frames / scene_->time.fps; }
  [[nodiscard]] Vec3d drift() const { return (1 / facts_.mass) * vec_cast<double>(history_.last.momentum); }
  [[nodiscard]] Outlook outlook() const { return {*scene_, facts_, history_.last, sweep_, movers(), track_time()}; }
  [[nodiscard]] int least_after(const Tally& tally) const;
  [[nodiscard]] Pace pace() const;
  [[nodiscard]] std::optional<Leaping> leaping() const;
  [[nodiscard]] bool dozes() const;
  [[nodiscard]] bool has_strayed(const Tally& tally, std::span<const Mover> movers) const;
  [[nodiscard]] bool has_jumped(const Tally& tally) const;
  [[nodiscard]] bool is_driven() const;
  bool has_burst(const Tally& tally);
  [[nodiscard]] Convergence convergence() const { return {*scene_, facts_}; }
  void ask_for_more(const Tally& tally);
  void note_work(const Tally& tally);
  void note_step(const Tally& tally, std::span<const Mover> movers, const Locator& locate);
  [[nodiscard]] bool lies_still(const Tally& tally, std::span<const Mover> movers) const;
  void note_rest();
  void note_conflict(int vertex, bool with_cloth, const Locator& locate);

  std::shared_ptr<const SceneDescription> scene_;
  WorldFacts facts_;
  Makeup makeup_;
  bool fixed_work_;
  Tuning tuning_;

  History history_;
  GuideSweep sweep_;
  bool waiting_ = false;
  bool sleepless_ = false;
  bool all_awake_ = false;         // an attempt has left its range
  int attempt_ = 0;                // repeats for a jump, or a value that is not finite
  Pace retry_;                     // the least that the attempts so far ask for
  float doubted_overstretch_ = 0;  // of the attempt before, if that did not converge
  bool was_futile_ = false;        // the last attempt's higher penalty
  float doubted_energy_ = 0;       // J, of the attempt before
};

}  // namespace sateen
