// Cameras and the other sensors.
#include "host/engine/sensors/sensors.h"

#include <nanobind/stl/optional.h>

#include "host/python/arrays.h"

namespace sateen::python {
namespace {

using sensing::Cameras;
using sensing::Sensors;

class BoundSensors {
 public:
  explicit BoundSensors(BoundEngine core) : core_(std::move(core)) {
    core_.locked([&](const Engine& engine) {
      sensors_ = std::make_shared<Sensors>(engine.make_executor());
      gpu_ = engine.array(Output::kPositions).gpu;
      worlds_ = engine.offsets().size() - 1;
    });
  }

  [[nodiscard]] nb::tuple render(const Cameras& cameras) const {
    sensing::Images images;
    observe([&](const Snapshot& now) { images = sensors_->render(now, cameras); });
    const auto height = static_cast<std::size_t>(cameras.height);
    const auto width = static_cast<std::size_t>(cameras.width);
    return nb::make_tuple(result(images.colour, {worlds_, height, width, 3}),
                          result(images.depth, {worlds_, height, width}),
                          result(images.mask, {worlds_, height, width}));
  }

  [[nodiscard]] nb::tuple point_clouds(const Cameras& cameras, int count, std::uint64_t seed) const {
    sensing::PointClouds clouds;
    observe([&](const Snapshot& now) { clouds = sensors_->point_clouds(now, cameras, count, seed); });
    return nb::make_tuple(result(clouds.points, {worlds_, static_cast<std::size_t>(count), 3}),
                          result(clouds.counts, {worlds_}));
  }

  [[nodiscard]] nb::tuple key_points(const Cameras& cameras, const Input<int, -1, -1>& vertices) const {
    sensing::KeyPoints keys;
    observe([&](const Snapshot& now) { keys = sensors_->key_points(now, cameras, span_of(vertices)); });
    const std::size_t each = vertices.size() / worlds_;
    return nb::make_tuple(result(keys.positions, {worlds_, each, 3}), result(keys.pixels, {worlds_, each, 2}),
                          result(std::reinterpret_pointer_cast<bool>(keys.visible), {worlds_, each}),
                          result(keys.depth, {worlds_, each}));
  }

  [[nodiscard]] AnyArray<float> covered_areas() const {
    sensing::Fresh<float> areas;
    observe([&](const Snapshot& now) { areas = sensors_->covered_areas(now); });
    return result(areas, {worlds_});
  }

  using Rows = std::optional<Input<double, -1, 3>>;
  void set_colours(const Rows& cloths, const Rows& colliders, const Rows& light, const Rows& background) const {
    const sensing::Colours colours{vectors_in(cloths), vectors_in(colliders), vectors_in(light),
                                   vectors_in(background)};
    observe([&](const Snapshot& now) { sensors_->set_colours(now, colours); });
  }

 private:
  static std::optional<std::vector<Vec3d>> vectors_in(const Rows& rows) {
    if (!rows) return {};
    std::vector<Vec3d> vectors(rows->shape(0));
    for (std::size_t i = 0; i < vectors.size(); ++i) vectors[i] = vector_at(rows->data() + 3 * i);
    return vectors;
  }

  template <class Work>
  void observe(const Work& work) const {
    core_.locked([&](const Engine& engine) { engine.with_threads([&] { work(snapshot_of(engine)); }); });
  }

  // Unlike a view of the engine, it is the caller's to write to.
  template <class T>
  [[nodiscard]] AnyArray<T> result(const sensing::Fresh<T>& data, std::initializer_list<std::size_t> shape) const {
    const nb::capsule owner = owner_of(data);
    if (gpu_ < 0) return nb::ndarray<nb::numpy, T>(data.get(), shape, owner).cast(nb::rv_policy::reference);
    return nb::ndarray<nb::array_api, T>(data.get(), shape, owner, {}, nb::dtype<T>(), nb::device::cuda::value, gpu_)
        .cast(nb::rv_policy::reference);
  }

  BoundEngine core_;
  std::shared_ptr<Sensors> sensors_;
  int gpu_ = -1;
  std::size_t worlds_ = 0;
};

Cameras make_cameras(int width, int height, const Input<double, -1, 7>& poses, const Input<double, -1, 4>& lenses) {
  Cameras cameras{width, height, {}, {}};
  for (std::size_t i = 0; i < poses.shape(0); ++i) cameras.poses.push_back(pose_from(poses.data() + 7 * i));
  for (std::size_t i = 0; i < lenses.shape(0); ++i) {
    cameras.lenses.push_back({lenses(i, 0), lenses(i, 1), lenses(i, 2), lenses(i, 3)});
  }
  return cameras;
}

}  // namespace

void bind_sensors(nb::module_& module) {
  nb::class_<Cameras>(module, "Cameras").def(nb::new_(&make_cameras));
  nb::class_<BoundSensors>(module, "Sensors")
      .def(nb::init<BoundEngine>())
      .def("render", &BoundSensors::render)
      .def("point_clouds", &BoundSensors::point_clouds)
      .def("key_points", &BoundSensors::key_points)
      .def("covered_areas", &BoundSensors::covered_areas)
      .def("set_colours", &BoundSensors::set_colours, nb::arg().none(), nb::arg().none(), nb::arg().none(),
           nb::arg().none());
}

}  // namespace sateen::python
