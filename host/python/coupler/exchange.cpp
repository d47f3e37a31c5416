#include "host/python/coupler/exchange.h"

#include <Eigen/Cholesky>
#include <algorithm>

namespace sateen::mujoco {
namespace {

bool is_felt(const Wrench& wrench) { return !column_of(wrench).isZero(0); }

// Puts the user's own forces back, also after an error.
class AppliedForces {
 public:
  AppliedForces(double* values, int count) : values_(values), own_(values, values + count) {}
  AppliedForces(const AppliedForces&) = delete;
  AppliedForces& operator=(const AppliedForces&) = delete;
  ~AppliedForces() { std::ranges::copy(own_, values_); }

 private:
  double* values_;
  std::vector<double> own_;
};

}  // namespace

std::vector<Pose> Exchange::poses(const void* data) const {
  mujoco_.call.copy_data(scratch_, mujoco_.model.address, data);
  mujoco_.call.kinematics(mujoco_.model.address, scratch_);
  std::vector<Pose> all(linkage_.size());
  for (int link = 0; link < linkage_.size(); ++link) all[link] = linkage_.pose(scratch_, link);
  return all;
}

Forecast Exchange::forecast(const Frame& frame, int coasting) const {
  const Restraint restraint = restrained_copy(frame.data);
  const Matrix freedom = restraint.freedom();
  const std::vector<Jacobian> before = linkage_.jacobians(scratch_);
  const Eigen::Map<const Vector> last(mujoco_.data.qvel(scratch_), mujoco_.model.nv);
  Vector first = last;
  Forecast forecast{std::vector<Course>(linkage_.size()), run_ahead(frame, freedom, coasting)};
  linkage_.set_modes(before, restraint, forecast.courses);
  mujoco_.call.kinematics(mujoco_.model.address, scratch_);
  mujoco_.call.com_pos(mujoco_.model.address, scratch_);
  // A joint that is held loses a kick at once, and not evenly over the frame.
  first = last - freedom * Vector(last - first);
  const std::vector<Jacobian> after = linkage_.jacobians(scratch_);
  for (int link = 0; link < linkage_.size(); ++link) {
    const Column change = after[link].lazyProduct(linkage_.joints_of(last, link)) -
                          before[link].lazyProduct(linkage_.joints_of(first, link));
    Course& course = forecast.courses[link];
    course.end = linkage_.pose(scratch_, link);
    course.velocity_change = {change[0], change[1], change[2]};
    course.spin_change = {change[3], change[4], change[5]};
    course.expected = frame.expected[link];
  }
  return forecast;
}

void Exchange::advance(const Frame& frame, std::span<const Wrench> impulses) const {
  std::vector<Wrench> wrenches(linkage_.size());
  const auto impulse_at = [&](int link, int index) {
    return linkage_.mode_count(link) > 0 ? impulses[link * (steps_ + 1) + index] : Wrench{};
  };
  for (int index = 0; index < steps_; ++index) {
    for (int link = 0; link < linkage_.size(); ++link) {
      const auto [force, torque] = impulse_at(link, index);
      wrenches[link] = {frame.expected[link].force + (1 / mujoco_.timestep) * force,
                        frame.expected[link].torque + (1 / mujoco_.timestep) * torque};
    }
    step(frame.data, frame, index, wrenches);
  }
  for (int link = 0; link < linkage_.size(); ++link) wrenches[link] = impulse_at(link, steps_);
  if (std::ranges::none_of(wrenches, is_felt)) return;
  // A kick against a constraint would last, as that also takes up the joints' damping.
  const Restraint restraint = restrained_copy(frame.data);
  const Matrix kick = restraint.mass.llt().solve(Matrix(linkage_.on_joints(scratch_, wrenches)));
  Eigen::Map<Vector>(mujoco_.data.qvel(frame.data), mujoco_.model.nv) += kick.col(0);
}

Restraint Exchange::restrained_copy(const void* data) const {
  mujoco_.call.copy_data(scratch_, mujoco_.model.address, data);
  mujoco_.call.fwd_position(mujoco_.model.address, scratch_);
  return restraint_of(mujoco_, scratch_, steps_ * mujoco_.timestep);
}

std::vector<Onset> Exchange::run_ahead(const Frame& frame, const Matrix& freedom, int coasting) const {
  const std::vector<Contact> known = mujoco_.data.contacts(scratch_);
  Eigen::Map<Vector> velocities(mujoco_.data.qvel(scratch_), mujoco_.model.nv);
  std::vector<Onset> onsets;
  Vector change = Vector::Zero(mujoco_.model.nv);
  for (int index = 0; index < coasting; ++index) {
    const Vector earlier = velocities;
    step(scratch_, frame, index, frame.expected);
    for (const auto& [geoms, at] : mujoco_.data.contacts(scratch_)) {
      if (std::ranges::count(known, geoms, &Contact::geoms) == 0) onsets.push_back({index, {at[0], at[1], at[2]}});
    }
    // The first step of a damped joint loses the last frame's kick, and that does not go on.
    if (index > 0) change = velocities - earlier;
  }
  const Vector gain = freedom * change;
  for (int index = coasting; index < steps_; ++index) {
    velocities += gain;
    mujoco_.call.integrate_pos(mujoco_.model.address, mujoco_.data.qpos(scratch_), velocities.data(), mujoco_.timestep);
  }
  return onsets;
}

void Exchange::step(void* data, const Frame& frame, int index, std::span<const Wrench> wrenches) const {
  double* controls = mujoco_.data.ctrl(data);
  const double left = static_cast<double>(steps_ - index - 1) / (steps_ - index);
  for (std::size_t k = 0; k < frame.controls.size(); ++k) {
    controls[k] = frame.controls[k] + left * (controls[k] - frame.controls[k]);
  }
  const AppliedForces own(mujoco_.data.xfrc_applied(data), 6 * mujoco_.model.nbody);
  if (std::ranges::any_of(wrenches, is_felt)) {
    mujoco_.call.kinematics(mujoco_.model.address, data);
    for (int link = 0; link < linkage_.size(); ++link) linkage_.apply(data, link, wrenches[link]);
  }
  mujoco_.call.step(mujoco_.model.address, data);
}

}  // namespace sateen::mujoco
