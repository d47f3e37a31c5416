// Cameras and the other sensors.
#include "host/engine/sensors/sensors.h"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "host/python/arrays.h"
#include "host/scene/placement.h"

namespace sateen::python {
namespace {

using sensing::Cameras;
using sensing::Sensors;

struct Moment {
  Snapshot snapshot;
  std::vector<Cameras> cameras;
};

class BoundSensors {
 public:
  explicit BoundSensors(BoundEngine core) : core_(std::move(core)) {
    core_.locked([&](const Engine& engine) {
      sensors_ = std::make_shared<Sensors>(engine.make_executor());
      gpu_ = engine.array(Output::kPositions).gpu;
      worlds_ = engine.offsets().size() - 1;
    });
  }

  // For each camera: colour, depth, mask and flow.
  [[nodiscard]] nb::list render(const std::vector<Cameras>& cameras, sensing::Effects effects,
                                const Moment* since) const {
    if (since != nullptr) {
      effects.earlier = &since->snapshot;
      effects.earlier_cameras = since->cameras;
    }
    std::vector<sensing::Images> all;
    observe([&](const Snapshot& now) { all = sensors_->render(now, cameras, effects); });
    nb::list results;
    for (std::size_t k = 0; k < all.size(); ++k) {
      const auto& [colour, depth, mask, flow] = all[k];
      const auto height = static_cast<std::size_t>(cameras[k].height);
      const auto width = static_cast<std::size_t>(cameras[k].width);
      results.append(nb::make_tuple(result(colour, {worlds_, height, width, 3}),
                                    result(depth, {worlds_, height, width}), result(mask, {worlds_, height, width}),
                                    flow ? nb::object(result(flow, {worlds_, height, width, 2})) : nb::none()));
    }
    return results;
  }

  [[nodiscard]] Moment moment(const std::vector<Cameras>& cameras) const {
    Moment kept{{}, cameras};
    observe([&](const Snapshot& now) { kept.snapshot = sensors_->keep(now); });
    return kept;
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
  void set_colours(const Rows& cloths, const Rows& colliders, const Rows& light, const Rows& background,
                   const Rows& visuals, const Rows& tint) const {
    const sensing::Colours colours{vectors_in(cloths),     vectors_in(colliders), vectors_in(light),
                                   vectors_in(background), vectors_in(visuals),   vectors_in(tint)};
    observe([&](const Snapshot& now) { sensors_->set_colours(now, colours); });
  }

  void set_texture(const IndexInput& worlds, int object, int panel, const BoundTexture* bound) const {
    core_.locked([&](const Engine& engine) {
      for (const int world : span_of(worlds))
        sensors_->set_texture(world, *engine.scene(world), object, panel, bound != nullptr ? bound->texture : nullptr);
    });
  }

  void set_visuals(const BoundShapes& shapes, const std::vector<std::string>& hidden) {
    core_.locked([&](const Engine&) {
      sensors_->set_visuals({shapes.list, hidden});
      visual_poses_.assign(worlds_, {});
      for (std::vector<Pose>& poses : visual_poses_) {
        for (const Collider& shape : shapes.list) poses.push_back(pose_at(shape, 0));
      }
    });
  }

  void place_visuals(const Input<double, -1, -1, 7>& poses) {
    core_.locked([&](const Engine&) {
      for (std::size_t world = 0; world < poses.shape(0); ++world) {
        for (std::size_t k = 0; k < poses.shape(1); ++k) visual_poses_.at(world).at(k) = pose_from(&poses(world, k, 0));
      }
    });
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
    core_.locked([&](const Engine& engine) {
      engine.with_threads([&] {
        Snapshot now = snapshot_of(engine);
        for (std::size_t world = 0; world < visual_poses_.size(); ++world)
          std::ranges::copy(visual_poses_[world], std::back_inserter(now.worlds[world].poses));
        work(now);
      });
    });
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
  std::vector<std::vector<Pose>> visual_poses_;  // per world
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

// `shadows` are the centre, reach, softness and size, and `stereo` has the fields of Stereo.
sensing::Effects make_effects(bool antialias, const std::optional<std::array<double, 6>>& shadows,
                              const std::optional<std::array<float, 6>>& stereo, std::vector<std::uint64_t> seeds) {
  sensing::Effects effects{antialias, {}, {}, std::move(seeds)};
  if (shadows) {
    effects.shadows = {vector_at(shadows->data()), (*shadows)[3], (*shadows)[4], static_cast<int>((*shadows)[5])};
  }
  if (stereo) effects.stereo = std::bit_cast<sensing::Stereo>(*stereo);
  return effects;
}

}  // namespace

void bind_sensors(nb::module_& module) {
  nb::class_<Cameras>(module, "Cameras").def(nb::new_(&make_cameras));
  nb::class_<sensing::Effects>(module, "Effects")
      .def(nb::new_(&make_effects), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg());
  const nb::class_<Moment> moment(module, "Moment");
  nb::class_<BoundSensors>(module, "Sensors")
      .def(nb::init<BoundEngine>())
      .def("render", &BoundSensors::render, nb::arg(), nb::arg(), nb::arg().none())
      .def("moment", &BoundSensors::moment)
      .def("set_texture", &BoundSensors::set_texture, nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("set_visuals", &BoundSensors::set_visuals)
      .def("place_visuals", &BoundSensors::place_visuals)
      .def("point_clouds", &BoundSensors::point_clouds)
      .def("key_points", &BoundSensors::key_points)
      .def("covered_areas", &BoundSensors::covered_areas)
      .def("set_colours", &BoundSensors::set_colours, nb::arg().none(), nb::arg().none(), nb::arg().none(),
           nb::arg().none(), nb::arg().none(), nb::arg().none());
}

}  // namespace sateen::python
