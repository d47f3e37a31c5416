// MuJoCo's side of one frame of one world.
//
// MuJoCo first forecasts the frame under the cloth's recent wrench. The colliders take that course and give way from
// it, with the inertia of the whole linkage. Then MuJoCo takes the frame for real, with what they took beyond that
// wrench.
#pragma once

#include "host/python/coupler/linkage.h"

namespace sateen::mujoco {

struct Frame {
  void* data = nullptr;
  std::span<const Wrench> expected;  // per link
  std::span<const double> controls;  // which `ctrl` reaches at a steady rate; empty to leave it
};

// Where a contact between MuJoCo's own geoms begins.
struct Onset {
  int step = 0;
  Vec3d position{};
};

struct Forecast {
  std::vector<Course> courses;
  std::vector<Onset> onsets;  // in the order of their steps
};

// It works in its own mjData, and so on one world at a time.
class Exchange {
 public:
  Exchange(const Mujoco& mujoco, const Linkage& linkage, int steps, void* scratch)
      : mujoco_(mujoco), linkage_(linkage), steps_(steps), scratch_(scratch) {}

  [[nodiscard]] std::vector<Pose> poses(const void* data) const;
  // A contact that begins next to cloth may never come about, as the cloth is in between. So from the step
  // `coasting` on, the frame goes on as it did before.
  [[nodiscard]] Forecast forecast(const Frame& frame, int coasting) const;
  // Each link has steps + 1 impulses. The last comes after the last step, and so changes velocities alone.
  void advance(const Frame& frame, std::span<const Wrench> impulses) const;

 private:
  [[nodiscard]] Restraint restrained_copy(const void* data) const;
  [[nodiscard]] std::vector<Onset> run_ahead(const Frame& frame, const Matrix& freedom, int coasting) const;
  void step(void* data, const Frame& frame, int index, std::span<const Wrench> wrenches) const;

  const Mujoco& mujoco_;
  const Linkage& linkage_;
  int steps_;
  void* scratch_;
};

}  // namespace sateen::mujoco
