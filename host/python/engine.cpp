// The engine's worlds and colliders.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "cuda/foreign.h"
#include "host/python/arrays.h"
#include "kernels/solver/edit_records.h"

namespace sateen::python {
namespace {

using Core = const BoundEngine&;

BoundEngine make_engine(const std::vector<BoundScene>& scenes, const std::string& device, int threads) {
  std::vector<std::shared_ptr<const SceneDescription>> descriptions(scenes.size());
  std::ranges::transform(scenes, descriptions.begin(), &BoundScene::description);
  EngineOptions options;
  options.device = device;
  options.threads = threads;
  options.observed = true;
  const nb::gil_scoped_release released;
  return BoundEngine(std::make_shared<Engine>(descriptions, options));
}

// get(engine, world) for every world.
template <class Get>
auto per_world(Core core, const Get& get) {
  return core.locked([&](const Engine& engine) {
    std::vector<decltype(get(engine, 0))> values;
    values.reserve(engine.offsets().size());
    for (int world = 0; world + 1 < std::ssize(engine.offsets()); ++world) values.push_back(get(engine, world));
    return values;
  });
}

template <auto kMember>
auto reported(Core core) {
  return per_world(core, [](const Engine& engine, int world) { return engine.report(world).*kMember; });
}

std::vector<std::string> statuses(Core core) {
  return per_world(core,
                   [](const Engine& engine, int world) { return std::string(name_of(engine.report(world).status)); });
}

// Per world: crossings, conflicts, penetration, strain, residual and tolerance.
auto finding_table(Core core) {
  const auto rows = per_world(core, [](const Engine& engine, int world) {
    const WorldReport& report = engine.report(world);
    const auto& [crossings, conflicts, penetration, strain] = report.findings;
    return std::array<double, 6>{1.0 * crossings, 1.0 * conflicts, penetration,
                                 strain,          report.residual, report.tolerance};
  });
  std::vector<double> table;
  for (const auto& row : rows) table.insert(table.end(), row.begin(), row.end());
  return to_numpy(std::move(table), {rows.size(), 6});
}

std::vector<bool> stopped(Core core) {
  return per_world(core, [](const Engine& engine, int world) { return has_stopped(engine.report(world).status); });
}

// The reader's, and then the engine's.
std::vector<std::vector<std::string>> warnings_of(Core core) {
  return per_world(core, [](const Engine& engine, int world) {
    std::vector<std::string> warnings = engine.scene(world)->warnings;
    std::ranges::copy(engine.report(world).all_warnings(), std::back_inserter(warnings));
    return warnings;
  });
}

std::vector<BoundScene> scenes_of(Core core) {
  return per_world(core, [](const Engine& engine, int world) { return BoundScene{engine.scene(world)}; });
}

template <auto kGetter>
auto integers(Core core) {
  return to_numpy(core.locked([](const Engine& engine) {
    const auto values = (engine.*kGetter)();
    return std::vector<int>(values.begin(), values.end());
  }));
}

template <Output kOutput>
auto per_vertex(Core core) {
  const auto [array, count] =
      core.locked([](const Engine& engine) { return std::pair(engine.array(kOutput), engine.offsets().back()); });
  return view_of(array.data, {static_cast<std::size_t>(count), 3}, array.gpu);
}

std::vector<BoundState> save(Core core, const IndexInput& worlds) {
  const std::vector<SavedWorld> saved = core.locked([&](const Engine& engine) { return engine.save(span_of(worlds)); });
  std::vector<BoundState> states(saved.size());
  std::ranges::transform(saved, states.begin(), [](const SavedWorld& world) { return BoundState{world}; });
  return states;
}

void restore(Core core, const IndexInput& worlds, const std::vector<BoundState>& states) {
  std::vector<SavedWorld> saved(states.size());
  std::ranges::transform(states, saved.begin(), &BoundState::world);
  core.locked([&](Engine& engine) { engine.restore(span_of(worlds), saved); });
}

void reset(Core core, const IndexInput& worlds) {
  core.locked([&](Engine& engine) { engine.reset(span_of(worlds)); });
}

template <auto kSetter>
void set_vertices(Core core, const IndexInput& worlds, const Input<float, -1, 3>& values) {
  core.locked([&](Engine& engine) { (engine.*kSetter)(span_of(worlds), span_of(values)); });
}

// False, with nothing done, for an array that must go through the host: one that is not rows of three floats in C
// order.
bool set_from_gpu(Core core, int quantity, const IndexInput& worlds, const nb::ndarray<nb::ro>& values) {
  std::int64_t stride = 1;
  bool is_plain = values.device_type() == nb::device::cuda::value && values.dtype() == nb::dtype<float>() &&
                  (values.ndim() == 2 || values.ndim() == 3) && values.shape(values.ndim() - 1) == 3;
  for (std::size_t axis = values.ndim(); axis-- > 0; stride *= static_cast<std::int64_t>(values.shape(axis)))
    is_plain &= values.shape(axis) == 1 || values.stride(axis) == stride;
  return is_plain && core.locked([&](Engine& engine) {
    if (engine.array(Output::kPositions).gpu < 0) return false;
    wait_for_default_stream(values.device_id());
    engine.set_from_gpu(static_cast<Quantity>(quantity), span_of(worlds),
                        {static_cast<const float*>(values.data()), values.size()});
    return true;
  });
}

std::vector<std::vector<int>> vertices_near(Core core, const IndexInput& colliders,
                                            const Input<double, -1>& distances) {
  return core.locked(
      [&](const Engine& engine) { return engine.vertices_near(span_of(colliders), span_of(distances)); });
}

// Per collider: position, quaternion, velocity, spin, force and torque.
auto collider_table(Core core) {
  const std::vector<ColliderState> states = core.locked([](const Engine& engine) { return engine.colliders(); });
  std::vector<double> table;
  for (const auto& [pose, velocity, spin, wrench] : states) {
    append(table, pose);
    for (const Vec3d& part : {velocity, spin, wrench.force, wrench.torque}) append(table, part);
  }
  return to_numpy(std::move(table), {states.size(), 19});
}

void steer(Core core, const IndexInput& colliders, const Input<double, -1, 7>& poses) {
  std::vector<Course> courses(poses.shape(0));
  for (std::size_t k = 0; k < courses.size(); ++k) courses[k].end = pose_from(&poses(k, 0));
  core.locked([&](Engine& engine) { engine.steer(span_of(colliders), courses); });
}

// A row is a pose, a velocity and a spin.
void place(Core core, const IndexInput& colliders, const Input<double, -1, 13>& rows) {
  std::vector<ColliderState> states(rows.shape(0));
  for (std::size_t k = 0; k < states.size(); ++k) {
    states[k] = {pose_from(&rows(k, 0)), vector_at(&rows(k, 7)), vector_at(&rows(k, 10)), {}};
  }
  core.locked([&](Engine& engine) { engine.place(span_of(colliders), states); });
}

void attach(Core core, const IndexInput& vertices, const IndexInput& colliders) {
  core.locked([&](Engine& engine) { engine.attach(span_of(vertices), span_of(colliders)); });
}

template <auto kMethod>
auto call(Core core) {
  return core.locked([](Engine& engine) { return (engine.*kMethod)(); });
}

}  // namespace

void bind_engine(nb::module_& module) {
  const nb::class_<BoundState> state(module, "WorldState");
  nb::class_<BoundEngine>(module, "Engine")
      .def(nb::new_(&make_engine))
      .def("step", [](Core core) { core.locked([](Engine& engine) { engine.step(); }); })
      .def("revision", &call<&Engine::revision>)
      .def("device", &call<&Engine::device>)
      .def("memory", &call<&Engine::memory>)
      .def("scenes", &scenes_of)
      .def("statuses", &statuses)
      .def("stopped", &stopped)
      .def("findings", &finding_table)
      .def("frames", &reported<&WorldReport::frames>)
      .def("at_rest", &reported<&WorldReport::at_rest>)
      .def("warnings", &warnings_of)
      .def("offsets", &integers<&Engine::offsets>)
      .def("collider_offsets", &integers<&Engine::collider_offsets>)
      .def("attachments", &integers<&Engine::attachments>)
      .def("positions", &per_vertex<Output::kPositions>)
      .def("velocities", &per_vertex<Output::kVelocities>)
      .def("contact_forces", &per_vertex<Output::kContactForces>)
      .def("pin_forces", &per_vertex<Output::kPinForces>)
      .def("save", &save)
      .def("restore", &restore)
      .def("reset", &reset)
      .def("set_positions", &set_vertices<&Engine::set_positions>)
      .def("set_velocities", &set_vertices<&Engine::set_velocities>)
      .def("set_forces", &set_vertices<&Engine::set_forces>)
      .def("set_from_gpu", &set_from_gpu)
      .def("vertices_near", &vertices_near)
      .def("colliders", &collider_table)
      .def("steer", &steer)
      .def("place", &place)
      .def("attach", &attach);
}

}  // namespace sateen::python
