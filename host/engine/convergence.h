// What a frame left unsolved, and the work that the next attempt gets for it.
#pragma once

#include <optional>

#include "host/engine/pace.h"

namespace sateen {

class Convergence {
 public:
  Convergence(const SceneDescription& scene, const WorldFacts& facts);

  // m/s: the residual that substeps and iterations are chosen to keep.
  [[nodiscard]] double tolerance() const { return tolerance_; }

  // Whether the frame can be used. `last` is of the frame before.
  [[nodiscard]] bool accepts(const Tally& tally, const Tally& last) const;
  // The least pace at which to repeat one that cannot, or nothing if there is no more to give.
  [[nodiscard]] std::optional<Pace> for_retry(const Pace& taken, const Tally& tally, const Tally& last) const;
  // Twice the substeps; nothing if it has the most.
  [[nodiscard]] std::optional<Pace> shortened(Pace taken) const;
  // The least pace of the frame after one that can. Substeps fall towards `least`.
  [[nodiscard]] Pace for_next(const Pace& taken, int least, const Tally& tally, const Tally& last) const;

 private:
  [[nodiscard]] double shortfall(const Tally& tally) const;
  // 1/s^2
  [[nodiscard]] double inertia_of(int substeps) const;
  [[nodiscard]] float firmness_for(const Pace& taken, double overstretch) const;
  [[nodiscard]] int substeps_for(double wanted, double firmness) const;

  int set_substeps_;    // by the scene, or 0
  int set_iterations_;  // likewise
  int steady_substeps_;
  int most_substeps_;
  double frame_;  // s
  double tolerance_;
  double limit_;  // m/s: the most that an accepted frame leaves
};

}  // namespace sateen
