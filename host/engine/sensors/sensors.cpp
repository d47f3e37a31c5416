#include "host/engine/sensors/sensors.h"

#include "host/engine/sensors/arguments.h"
#include "host/engine/sensors/batch.h"
#include "host/engine/vault.h"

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
      : vault(std::make_shared<Vault>(std::move(executor))), executor_(*vault->open()), limits_(limits) {}

  Images render(const Snapshot& snapshot, const Cameras& cameras) {
    const int pixels = cameras.width * cameras.height;
    const std::size_t all = snapshot.worlds.size() * pixels;
    Images images{vault->make<std::uint8_t>(3 * all), vault->make<float>(all), vault->make<int>(all)};
    for_each_batch(snapshot, cameras, {pixels}, [&](SensorView view, std::size_t first) {
      view.image = canvas(cameras);
      view.image.colour = images.colour.get() + 3 * first * pixels;
      view.image.depth = images.depth.get() + first * pixels;
      view.image.mask = images.mask.get() + first * pixels;
      view.normals = normals_.reserve(executor_, batch_.vertices());
      start(view);
      draw(view.image);
      launch(Kernel::smooth_normals, batch_.vertices());
      launch(Kernel::shade_pixels, batch_.worlds() * pixels);
    });
    return images;
  }

  PointClouds point_clouds(const Snapshot& snapshot, const Cameras& cameras, int count, std::uint64_t seed) {
    const std::size_t worlds = snapshot.worlds.size();
    PointClouds clouds{vault->make<float>(3 * worlds * count), vault->make<int>(worlds)};
    for_each_batch(snapshot, cameras, {cameras.width * cameras.height + count},
                   [&](SensorView view, std::size_t first) {
                     const int rows = batch_.worlds() * cameras.height;
                     view.image = canvas(cameras);
                     view.cloud = {count,
                                   seed,
                                   in_row_.zeroed(executor_, rows + 1),
                                   before_row_.reserve(executor_, rows + 1),
                                   clouds.points.get() + 3 * first * count,
                                   clouds.counts.get() + first};
                     executor_.prepare(rows + 1);
                     start(view);
                     draw(view.image);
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
    const Load load{sizeof(Cover) / sizeof(Word), false};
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
    worlds_.resize(snapshot.worlds.size());
    int cloth = 0;
    int collider = 0;
    for (int world = 0; world < std::ssize(worlds_); ++world) {
      const SceneDescription& scene = *snapshot.worlds[world].scene;
      Looks& looks = worlds_[world].looks;
      if (colours.cloths) looks.cloths = take(*colours.cloths, cloth, scene.cloths.size());
      if (colours.colliders) looks.colliders = take(*colours.colliders, collider, scene.colliders.size());
      if (colours.light) looks.light = for_world(*colours.light, world);
      if (colours.background) looks.background = for_world(*colours.background, world);
    }
  }

  const std::shared_ptr<Vault> vault;  // results keep it alive

 private:
  struct KnownWorld {
    std::shared_ptr<const SceneDescription> scene;  // that `objects` were made from
    std::vector<Object> objects;
    Looks looks;
  };

  struct Load {
    int items_per_world;
    bool with_colliders = true;
  };

  void add_to_batch(const Snapshot& snapshot, const Cameras& cameras, int index, bool with_colliders) {
    const Snapshot::World& world = snapshot.worlds[index];
    KnownWorld& known = worlds_[index];
    if (known.scene != world.scene) {
      known.objects = objects_of(*world.scene, meshes_);
      known.scene = world.scene;
    }
    const std::size_t count = with_colliders ? known.objects.size() : world.scene->cloths.size();
    batch_.add(world, std::span(known.objects).first(count), known.looks, for_world(cameras.poses, index),
               for_world(cameras.lenses, index));
  }

  // Calls work(view, first world) for each batch, and waits for the device.
  template <class Work>
  void for_each_batch(const Snapshot& snapshot, const Cameras& cameras, Load load, const Work& work) {
    worlds_.resize(snapshot.worlds.size());
    for (int next = 0; next < std::ssize(worlds_);) {
      const int first = next;
      batch_.clear();
      do {
        add_to_batch(snapshot, cameras, next++, load.with_colliders);
      } while (next < std::ssize(worlds_) &&
               batch_.worlds() * load.items_per_world + batch_.vertices() + batch_.facets() < limits_.batch_items);
      work(batch_.upload(executor_), first);
    }
    executor_.finish();
  }

  ImageView canvas(const Cameras& cameras) {
    ImageView image{};
    image.width = cameras.width;
    image.height = cameras.height;
    image.fragments = fragments_.reserve(executor_, batch_.worlds() * cameras.width * cameras.height);
    image.bands = bands_.reserve(executor_, limits_.bands);
    image.band_count = band_count_.zeroed(executor_, 1);
    image.band_capacity = limits_.bands;
    return image;
  }

  void start(const SensorView& view) {
    view_.sensors = sensor_view_.holding(executor_, {&view, 1});
    launch(Kernel::project_vertices, batch_.vertices());
  }

  void draw(const ImageView& image) {
    launch(Kernel::draw_planes, batch_.worlds() * image.width * image.height);
    launch(Kernel::draw_facets, batch_.facets());
    executor_.launch(Kernel::draw_bands, view_, {}, {image.band_capacity, image.band_count});
  }

  void launch(Kernel kernel, int count) { executor_.launch(kernel, view_, {}, {count}); }

  Executor& executor_;
  SensorLimits limits_;
  MeshStore meshes_{executor_};
  std::vector<KnownWorld> worlds_;
  Batch batch_;
  View view_{};

  Scratch<SensorView> sensor_view_;
  Scratch<Vec3f> normals_;
  Scratch<Word> fragments_;
  Scratch<Band> bands_;
  Scratch<int> band_count_;
  Scratch<int> in_row_, before_row_;
  Scratch<int> key_vertices_, key_tiles_, first_in_tile_, by_tile_;
  Scratch<Cover> covers_;
};

Sensors::Sensors(std::unique_ptr<Executor> executor, const SensorLimits& limits)
    : impl_(std::make_unique<Impl>(std::move(executor), limits)) {}

Sensors::~Sensors() = default;

Images Sensors::render(const Snapshot& snapshot, const Cameras& cameras) {
  check_cameras(cameras, snapshot);
  const Vault::Access access = impl_->vault->open();
  return impl_->render(snapshot, cameras);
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
  check_colours(colours, snapshot);
  const Vault::Access access = impl_->vault->open();
  impl_->set_colours(snapshot, colours);
}

}  // namespace sateen::sensing
