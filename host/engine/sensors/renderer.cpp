#include "host/engine/sensors/renderer.h"

namespace sateen::sensing {
namespace {

// In reaches: from there the lamp's rays are parallel within half a degree.
constexpr double kLampDistance = 100;

// It turns z to a unit direction.
Quaternion facing(const Vec3d& direction) {
  const Quaternion half_turn{0, {1, 0, 0}};
  if (direction.z < 0) return facing(-direction) * half_turn;
  return normalized(Quaternion{1 + direction.z, cross(Vec3d{0, 0, 1}, direction)});
}

int samples_of(const Effects& effects) { return effects.antialias ? kAntialiasedSamples : 1; }

}  // namespace

std::vector<Images> Renderer::render(const Snapshot& snapshot, std::span<const Cameras> cameras,
                                     const Effects& effects) {
  std::vector<Images> all;
  int pixels = 0;
  for (const Cameras& each : cameras) {
    all.push_back(blank_images(snapshot.worlds.size() * each.width * each.height, effects.earlier != nullptr));
    pixels = max(pixels, each.width * each.height);
  }
  const Cameras lamps = effects.shadows ? lamps_of(snapshot, *effects.shadows) : Cameras{};
  const Observer::Load load{samples_of(effects) * pixels + lamps.width * lamps.height};
  observer_.for_each_batch(snapshot, cameras.front(), load, [&](Range worlds) {
    ShadowView shadows = effects.shadows ? draw_shadows(snapshot, lamps, worlds) : ShadowView{};
    for (std::size_t k = 0; k < cameras.size(); ++k) {
      if (k > 0) observer_.fill(observer_.batch, snapshot, cameras[k], worlds);
      if (effects.shadows) {
        observer_.batch.light_by(lamps_);
        shadows.softness = static_cast<float>(effects.shadows->softness);
      }
      SensorView view = observer_.batch.upload(observer_.executor);
      view.shadows = shadows;
      if (effects.earlier != nullptr) {
        observer_.fill(earlier_, *effects.earlier, effects.earlier_cameras[k], worlds);
        const SensorView then = earlier_.upload(observer_.executor);
        view.flow = {then.worlds, then.objects, nullptr};
      }
      std::vector<Word> seeds(effects.stereo ? worlds.count : 0);
      for (int i = 0; i < std::ssize(seeds); ++i) seeds[i] = for_world(effects.seeds, worlds.first + i) + (k << 48U);
      view.seeds = effects.stereo ? seeds_.holding(observer_.executor, seeds) : nullptr;
      draw_images(view, cameras[k], effects, all[k], worlds);
    }
  });
  return all;
}

Images Renderer::blank_images(std::size_t pixels, bool with_flow) {
  return {vault_.make<std::uint8_t>(3 * pixels), vault_.make<float>(pixels), vault_.make<int>(pixels),
          with_flow ? vault_.make<float>(2 * pixels) : nullptr};
}

Cameras Renderer::lamps_of(const Snapshot& snapshot, const Shadows& shadows) {
  const double distance = min(kLampDistance * shadows.reach, kFarthest / 2);
  const double focal = shadows.size * distance / (2 * shadows.reach);
  const double middle = (shadows.size - 1) / 2.0;
  Cameras lamps{shadows.size, shadows.size, {}, {{focal, focal, middle, middle}}};
  for (int world = 0; world < std::ssize(snapshot.worlds); ++world) {
    const Vec3d towards = observer_.looks(world).to_light(snapshot.worlds[world].scene->up);
    lamps.poses.push_back({facing(-towards), shadows.centre + distance * towards});
  }
  return lamps;
}

// Planes cast none.
ShadowView Renderer::draw_shadows(const Snapshot& snapshot, const Cameras& lamps, Range worlds) {
  observer_.fill(lamps_, snapshot, lamps, worlds);
  SensorView view = lamps_.upload(observer_.executor);
  view.image = observer_.image_on(shadow_map_, lamps);
  observer_.executor.zero(view.image.fragments, view.image.pixels * sizeof(Word));
  observer_.start(view, lamps_);
  observer_.draw_facets(view.image, lamps_);
  return {lamps.width, 0, view.worlds, view.image.fragments};
}

void Renderer::draw_images(SensorView view, const Cameras& cameras, const Effects& effects, const Images& images,
                           Range worlds) {
  const std::size_t first = static_cast<std::size_t>(worlds.first) * cameras.width * cameras.height;
  view.image = observer_.image_on(canvas_, cameras, samples_of(effects));
  view.image.colour = images.colour.get() + 3 * first;
  view.image.depth = images.depth.get() + first;
  view.image.mask = images.mask.get() + first;
  view.flow.pixels = images.flow ? images.flow.get() + 2 * first : nullptr;
  view.stereo = effects.stereo.value_or(Stereo{});
  view.normals = normals_.reserve(observer_.executor, observer_.batch.vertices());
  observer_.start(view, observer_.batch);
  observer_.draw(view.image);
  observer_.launch(Kernel::smooth_normals, observer_.batch.vertices());
  observer_.launch(Kernel::shade_pixels, view.image.pixels);
  if (images.flow) observer_.launch(Kernel::trace_flow, view.image.pixels);
  if (effects.stereo) observer_.launch(Kernel::match_stereo, view.image.pixels);
}

}  // namespace sateen::sensing
