// The coupling to MuJoCo. The package keeps the model and every mjData alive.
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <bit>

#include "host/python/arrays.h"
#include "host/python/coupler/coupler.h"
#include "sateen/error.h"

namespace sateen::python {
namespace {

using mujoco::Coupler;
using mujoco::Table;

struct BoundCoupler {
  BoundEngine core;
  std::shared_ptr<Coupler> coupler;
};
using Bound = const BoundCoupler&;

std::vector<void*> pointers(const std::vector<std::uintptr_t>& addresses) {
  std::vector<void*> all(addresses.size());
  std::ranges::transform(addresses, all.begin(), [](std::uintptr_t address) { return std::bit_cast<void*>(address); });
  return all;
}

mujoco::Mujoco make_mujoco(const Table& functions, const Table& model, const Table& offsets, double timestep) {
  return {mujoco::Library(functions), mujoco::Model(model), mujoco::Fields(offsets), timestep};
}

// A row of `links` is a geom, the quaternion of its collider's axes, and its lift.
BoundCoupler make_coupler(const BoundEngine& core, const mujoco::Mujoco& mujoco, const Input<double, -1, 6>& links,
                          const std::vector<std::uintptr_t>& datas, const std::vector<std::uintptr_t>& scratches,
                          const std::vector<int>& own_counts, const std::vector<double>& reaches, int steps) {
  Coupler::Setup setup{{}, pointers(datas), pointers(scratches), own_counts, reaches, steps};
  for (std::size_t k = 0; k < links.shape(0); ++k) {
    setup.links.push_back({static_cast<int>(links(k, 0)), {links(k, 1), vector_at(&links(k, 2))}, links(k, 5)});
  }
  return {core, std::make_shared<Coupler>(mujoco, std::move(setup))};
}

// Per link: its first mode, and their number.
auto modes_of(Bound bound) {
  const mujoco::Linkage& linkage = bound.coupler->linkage();
  std::vector<int> values;
  for (int link = 0; link < linkage.size(); ++link)
    values.insert(values.end(), {linkage.first_mode(link), linkage.mode_count(link)});
  return to_numpy(std::move(values), {static_cast<std::size_t>(linkage.size()), 2});
}

auto poses_of(Bound bound, int world) {
  std::vector<double> values;
  for (const Pose& pose : bound.core.locked([&](const Engine&) { return bound.coupler->poses(world); }))
    append(values, pose);
  const std::size_t count = values.size() / 7;
  return to_numpy(std::move(values), {count, 7});
}

// A view to write to.
auto expected_of(Bound bound) {
  static_assert(sizeof(Wrench) == 6 * sizeof(double));
  const std::span<Wrench> wrenches = bound.coupler->expected();
  return NumPy<double>(wrenches.data(), {wrenches.size(), 6}, owner_of(bound.coupler));
}

template <auto kMethod>
void in_worlds(Bound bound, const IndexInput& worlds) {
  bound.core.locked([&](Engine& engine) { ((*bound.coupler).*kMethod)(engine, span_of(worlds)); });
}

void step(Bound bound, const IndexInput& worlds, const Input<double, -1, -1>& controls, double share) {
  try {
    bound.core.locked([&](Engine& engine) { bound.coupler->step(engine, span_of(worlds), span_of(controls), share); });
  } catch (const Error&) {
    // A callback that raised on this thread has left its exception.
    if (PyErr_Occurred() != nullptr) throw nb::python_error();
    throw;
  }
}

// A row is the collider, the position, the normal, the force, the nearest vertex and the cloth's velocity.
auto contact_points(const BoundEngine& core) {
  std::vector<double> values;
  for (const ContactPoint& point : core.locked([](const Engine& engine) { return engine.contact_points(); })) {
    values.push_back(point.collider);
    append(values, point.position);
    append(values, point.normal);
    values.insert(values.end(), {point.force, static_cast<double>(point.vertex)});
    append(values, point.velocity);
  }
  const std::size_t count = values.size() / 12;
  return to_numpy(std::move(values), {count, 12});
}

}  // namespace

void bind_coupling(nb::module_& module) {
  nb::class_<mujoco::Mujoco>(module, "Mujoco").def(nb::new_(&make_mujoco));
  nb::class_<BoundCoupler>(module, "Coupler")
      .def(nb::new_(&make_coupler))
      .def("modes", &modes_of)
      .def("poses", &poses_of)
      .def("expected", &expected_of)
      .def("seconds", [](Bound bound) { return bound.coupler->seconds(); })
      .def("place", &in_worlds<&Coupler::place>)
      .def("follow_edits", &in_worlds<&Coupler::follow_edits>)
      .def("accept", [](Bound bound, const IndexInput& worlds) { bound.coupler->accept(span_of(worlds)); })
      .def("step", &step);
  module.def("record_impulses", [](const BoundEngine& core, int parts) {
    core.locked([&](Engine& engine) { engine.record_impulses(parts); });
  });
  module.def("contact_points", &contact_points);
}

}  // namespace sateen::python
