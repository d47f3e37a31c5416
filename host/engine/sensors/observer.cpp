#include "host/engine/sensors/observer.h"

namespace sateen::sensing {

Looks& Observer::looks(int world) {
  if (world >= std::ssize(worlds_)) worlds_.resize(world + 1);
  return worlds_[world].looks;
}

void Observer::set_visuals(Visuals visuals) {
  visuals_ = std::move(visuals);
  for (KnownWorld& known : worlds_) known.scene = nullptr;
}

void Observer::set_texture(int world, int object, int panel, const std::shared_ptr<const Texture>& texture) {
  Looks::Panels& panels = looks(world).textures[object];
  if (panel < 0) panels.clear();
  panels[panel] = texture;
  worlds_[world].scene = nullptr;
  textures_.sweep();
}

void Observer::for_each_batch(const Snapshot& snapshot, const Cameras& cameras, Load load,
                              const std::function<void(Range)>& work) {
  const auto count = static_cast<int>(snapshot.worlds.size());
  for (int next = 0; next < count;) {
    const int first = next;
    batch.clear();
    do {
      add(batch, snapshot, cameras, next++, load.with_colliders);
    } while (next < count &&
             batch.worlds() * load.items_per_world + batch.vertices() + batch.facets() < limits_.batch_items);
    work({first, next - first});
  }
  executor.finish();
}

void Observer::fill(Batch& other, const Snapshot& snapshot, const Cameras& cameras, Range worlds) {
  other.clear();
  for (int k = 0; k < worlds.count; ++k) add(other, snapshot, cameras, worlds.first + k, true);
}

ImageView Observer::image_on(Canvas& canvas, const Cameras& cameras, int samples) {
  ImageView image{};
  image.width = cameras.width;
  image.height = cameras.height;
  image.samples = samples;
  image.pixels = batch.worlds() * cameras.width * cameras.height;
  image.fragments = canvas.fragments.reserve(executor, samples * image.pixels);
  image.bands = canvas.bands.reserve(executor, limits_.bands);
  image.band_count = canvas.band_count.zeroed(executor, 1);
  image.band_capacity = limits_.bands;
  return image;
}

void Observer::start(const SensorView& view, const Batch& of) {
  view_.sensors = sensor_view_.holding(executor, {&view, 1});
  launch(Kernel::project_vertices, of.vertices());
}

void Observer::draw_facets(const ImageView& image, const Batch& of) {
  launch(Kernel::draw_facets, of.facets());
  executor.launch(Kernel::draw_bands, view_, {}, {image.band_capacity, image.band_count});
}

void Observer::draw(const ImageView& image) {
  launch(Kernel::draw_planes, image.pixels);
  draw_facets(image, batch);
}

void Observer::add(Batch& to, const Snapshot& snapshot, const Cameras& cameras, int index, bool with_colliders) {
  const Snapshot::World& world = snapshot.worlds[index];
  const Looks& own = looks(index);
  KnownWorld& known = worlds_[index];
  if (known.scene != world.scene) {
    known.cast = cast_of(*world.scene, own);
    known.scene = world.scene;
  }
  const std::size_t count = with_colliders ? known.cast.objects.size() : world.scene->cloths.size();
  to.add(world, {std::span(known.cast.objects).first(count), known.cast.paints, visuals_.shapes, own},
         for_world(cameras.poses, index), for_world(cameras.lenses, index));
}

Cast Observer::cast_of(const SceneDescription& scene, const Looks& own) {
  Cast cast{objects_of(scene, visuals_, own, meshes_), {}};
  for (const auto& [index, panels] : own.textures) {
    if (index >= std::ssize(cast.objects)) continue;
    const auto texture_of = [&](int panel) {
      const auto found = panels.contains(panel) ? panels.find(panel) : panels.find(-1);
      return found == panels.end() ? nullptr : found->second;
    };
    Object& object = cast.objects[index];
    const std::size_t count = object.mesh.panels != nullptr ? scene.cloths[index].source.mesh->group_names.size() : 1;
    object.paints = {static_cast<int>(cast.paints.size()), static_cast<int>(count)};
    for (int panel = 0; panel < object.paints.count; ++panel)
      cast.paints.push_back(textures_.paint_of(texture_of(panel)));
  }
  return cast;
}

}  // namespace sateen::sensing
