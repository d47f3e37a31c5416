#include "host/engine/sensors/sensors.h"

#include "host/engine/sensors/arguments.h"
#include "host/engine/sensors/renderer.h"
#include "host/scene/elements.h"

namespace sateen::sensing {
namespace {

// Along the up axis. The cells are turned from the world's axes, along which cloth is often laid: the errors of an
// edge then cancel from row to row.
Cameras overhead_cameras(const Snapshot& snapshot) {
  const Quaternion turn = from_rotation_vector({0, 0, 23.2});
  const Quaternion tilt = from_rotation_vector({-90, 0, 0});
  Cameras cameras{1, 1, {}, {{1, 1, 0, 0}}};
  for (const Snapshot::World& world : snapshot.worlds) {
    cameras.poses.push_back({world.scene->up == Axis::kY ? tilt * turn : turn, {}});
  }
  return cameras;
}

// The next `count` entries of a list that has one for all or one for each.
std::vector<Vec3d> take(const std::vector<Vec3d>& list, int& next, std::size_t count) {
  std::vector<Vec3d> taken(count);
  for (Vec3d& entry : taken) entry = for_world(list, next++);
  return taken;
}

}  // namespace

class Sensors::Impl {
 public:
  Impl(std::unique_ptr<Executor> executor, const SensorLimits& limits)
      : vault(std::make_shared<Vault>(std::move(executor))),
        observer(*vault->open(), limits),
        renderer(observer, *vault) {}

  PointClouds point_clouds(const Snapshot& snapshot, const Cameras& cameras, int count, std::uint64_t seed) {
    const std::size_t worlds = snapshot.worlds.size();
    PointClouds clouds{vault->make<float>(3 * worlds * count), vault->make<int>(worlds)};
    for_each_batch(snapshot, cameras, {cameras.width * cameras.height + count},
                   [&](SensorView view, std::size_t first) {
                     const int rows = batch_.worlds() * cameras.height;
                     view.image = observer.image_on(canvas_, cameras);
                     view.cloud = {count,
                                   seed,
                                   in_row_.zeroed(executor_, rows + 1),
                                   before_row_.reserve(executor_, rows + 1),
                                   clouds.points.get() + 3 * first * count,
                                   clouds.counts.get() + first};
                     executor_.prepare(rows + 1);
                     start(view);
                     observer.draw(view.image);
                     launch(Kernel::count_cloth_pixels, rows);
                     executor_.scan(view.cloud.in_row, view.cloud.before_row, rows + 1);
                     launch(Kernel::pick_points, batch_.worlds() * count);
                   });
    return clouds;
  }

  KeyPoints key_points(const Snapshot& snapshot, const Cameras& cameras, std::span<const int> vertices) {
    const std::size_t all = vertices.size();
    const auto each = static_cast<int>(all / snapshot.worlds.size());
    KeyPoints keys{vault->make<float>(3 * all), vault->make<float>(2 * all), vault->make<float>(all),
                   vault->make<std::uint8_t>(all)};
    if (all == 0) return keys;
    for_each_batch(snapshot, cameras, {each + kTiles * kTiles}, [&](SensorView view, std::size_t first_world) {
      const std::size_t first = first_world * each;
      const int count = batch_.worlds() * each;
      const int tiles = batch_.worlds() * kTiles * kTiles;
      view.image.width = cameras.width;
      view.image.height = cameras.height;
      view.keys = {each,
                   key_vertices_.holding(executor_, vertices.subspan(first, count)),
                   key_tiles_.reserve(executor_, count),
                   {first_in_tile_.reserve(executor_, tiles + 1), by_tile_.reserve(executor_, count)},
                   keys.positions.get() + 3 * first,
                   keys.pixels.get() + 2 * first,
                   keys.depth.get() + first,
                   keys.visible.get() + first};
      executor_.prepare(std::max(count, tiles + 1));
      start(view);
      launch(Kernel::project_key_points, count);
      executor_.group({view.keys.tiles, {count}, 1, tiles, view.keys.by_tile, false});
      launch(Kernel::hide_key_points, batch_.facets());
    });
    return keys;
  }

  Fresh<float> covered_areas(const Snapshot& snapshot) {
    Fresh<float> areas = vault->make<float>(snapshot.worlds.size());
    const Observer::Load load{sizeof(Cover) / sizeof(Word), false};
    for_each_batch(snapshot, overhead_cameras(snapshot), load, [&](SensorView view, std::size_t first) {
      view.covers = covers_.zeroed(executor_, batch_.worlds());
      view.areas = areas.get() + first;
      start(view);
      launch(Kernel::bound_covers, batch_.vertices());
      launch(Kernel::mark_covers, batch_.facets());
      launch(Kernel::fill_covers, batch_.facets());
      launch(Kernel::count_covers, batch_.worlds() * kCoverRows);
      launch(Kernel::measure_covers, batch_.worlds());
    });
    return areas;
  }

  void set_colours(const Snapshot& snapshot, const Colours& colours) {
    int cloth = 0;
    int collider = 0;
    int visual = 0;
    for (int world = 0; world < std::ssize(snapshot.worlds); ++world) {
      const SceneDescription& scene = *snapshot.worlds[world].scene;
      Looks& looks = observer.looks(world);
      if (colours.cloths) looks.cloths = take(*colours.cloths, cloth, scene.cloths.size());
      if (colours.colliders) looks.colliders = take(*colours.colliders, collider, scene.colliders.size());
      if (colours.visuals) looks.visuals = take(*colours.visuals, visual, observer.visuals().shapes.size());
      if (colours.tint) looks.tint = for_world(*colours.tint, world);
      if (colours.light) looks.light = for_world(*colours.light, world);
      if (colours.background) looks.background = for_world(*colours.background, world);
    }
  }

  Snapshot keep(Snapshot snapshot) {
    std::size_t count = 0;
    for (const Snapshot::World& world : snapshot.worlds) count += 3 * all_vertex_count(*world.scene);
    const Fresh<float> kept = vault->make<float>(count);
    float* next = kept.get();
    for (Snapshot::World& world : snapshot.worlds) {
      const std::size_t own = 3 * all_vertex_count(*world.scene);
      executor_.copy(next, world.positions, own * sizeof(float));
      world.positions = std::exchange(next, next + own);
    }
    executor_.finish();
    snapshot.kept = kept;
    return snapshot;
  }

  const std::shared_ptr<Vault> vault;  // results keep it alive
  Observer observer;
  Renderer renderer;

 private:
  // Calls work(view, first world) for each batch, and waits for the device.
  template <class Work>
  void for_each_batch(const Snapshot& snapshot, const Cameras& cameras, Observer::Load load, const Work& work) {
    observer.for_each_batch(snapshot, cameras, load,
                            [&](Range worlds) { work(batch_.upload(executor_), worlds.first); });
  }

  void start(const SensorView& view) { observer.start(view, batch_); }
  void launch(Kernel kernel, int count) { observer.launch(kernel, count); }

  Executor& executor_ = observer.executor;
  Batch& batch_ = observer.batch;

  Canvas canvas_;
  Scratch<int> in_row_, before_row_;
  Scratch<int> key_vertices_, key_tiles_, first_in_tile_, by_tile_;
  Scratch<Cover> covers_;
};

Sensors::Sensors(std::unique_ptr<Executor> executor, const SensorLimits& limits)
    : impl_(std::make_unique<Impl>(std::move(executor), limits)) {}

Sensors::~Sensors() = default;

Images Sensors::render(const Snapshot& snapshot, const Cameras& cameras) {
  return render(snapshot, {&cameras, 1}, {}).front();
}

std::vector<Images> Sensors::render(const Snapshot& snapshot, std::span<const Cameras> cameras,
                                    const Effects& effects) {
  for (const Cameras& each : cameras) check_cameras(each, snapshot);
  check_effects(effects, cameras.size(), snapshot);
  const Vault::Access access = impl_->vault->open();
  return impl_->renderer.render(snapshot, cameras, effects);
}

Snapshot Sensors::keep(const Snapshot& snapshot) {
  const Vault::Access access = impl_->vault->open();
  return impl_->keep(snapshot);
}

PointClouds Sensors::point_clouds(const Snapshot& snapshot, const Cameras& cameras, int count, std::uint64_t seed) {
  check_cameras(cameras, snapshot);
  check_point_count(count);
  const Vault::Access access = impl_->vault->open();
  return impl_->point_clouds(snapshot, cameras, count, seed);
}

KeyPoints Sensors::key_points(const Snapshot& snapshot, const Cameras& cameras, std::span<const int> vertices) {
  check_cameras(cameras, snapshot);
  check_vertices(vertices, snapshot);
  const Vault::Access access = impl_->vault->open();
  return impl_->key_points(snapshot, cameras, vertices);
}

Fresh<float> Sensors::covered_areas(const Snapshot& snapshot) {
  const Vault::Access access = impl_->vault->open();
  return impl_->covered_areas(snapshot);
}

void Sensors::set_colours(const Snapshot& snapshot, const Colours& colours) {
  check_colours(colours, snapshot, impl_->observer.visuals());
  const Vault::Access access = impl_->vault->open();
  impl_->set_colours(snapshot, colours);
}

void Sensors::set_texture(int world, const SceneDescription& scene, int object, int panel,
                          const std::shared_ptr<const Texture>& texture) {
  check_object(object, scene, impl_->observer.visuals());
  const Vault::Access access = impl_->vault->open();
  impl_->observer.set_texture(world, object, panel, texture);
}

void Sensors::set_visuals(Visuals visuals) {
  check_visuals(visuals);
  impl_->observer.set_visuals(std::move(visuals));
}

}  // namespace sateen::sensing
