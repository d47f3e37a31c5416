// What all the sensors share: the worlds' objects on the device, batches of them, and their fragments.
#pragma once

#include <functional>

#include "host/engine/sensors/batch.h"
#include "host/engine/sensors/sensors.h"
#include "host/engine/sensors/texture_store.h"

namespace sateen::sensing {

// The memory of one image of a batch.
struct Canvas {
  Scratch<Word> fragments;
  Scratch<Band> bands;
  Scratch<int> band_count;
};

class Observer {
 public:
  struct Load {
    int items_per_world;
    bool with_colliders = true;
  };

  Observer(Executor& executor, const SensorLimits& limits) : executor(executor), limits_(limits) {}

  [[nodiscard]] Looks& looks(int world);
  [[nodiscard]] const Visuals& visuals() const { return visuals_; }
  void set_visuals(Visuals visuals);
  // `object` is counted as in a mask, and a `panel` of -1 is all of it.
  void set_texture(int world, int object, int panel, const std::shared_ptr<const Texture>& texture);

  // Calls work(worlds) with `batch` holding each run of them, and waits for the device.
  void for_each_batch(const Snapshot& snapshot, const Cameras& cameras, Load load,
                      const std::function<void(Range)>& work);
  void fill(Batch& other, const Snapshot& snapshot, const Cameras& cameras, Range worlds);

  [[nodiscard]] ImageView image_on(Canvas& canvas, const Cameras& cameras, int samples = 1);
  // The kernels that follow read this view of that batch.
  void start(const SensorView& view, const Batch& of);
  // Over what the fragments hold.
  void draw_facets(const ImageView& image, const Batch& of);
  void draw(const ImageView& image);
  void launch(Kernel kernel, int count) { executor.launch(kernel, view_, {}, {count}); }

  Executor& executor;
  Batch batch;

 private:
  struct KnownWorld {
    std::shared_ptr<const SceneDescription> scene;  // that `cast` was made from
    Cast cast;
    Looks looks;
  };

  void add(Batch& to, const Snapshot& snapshot, const Cameras& cameras, int index, bool with_colliders);
  [[nodiscard]] Cast cast_of(const SceneDescription& scene, const Looks& own);

  SensorLimits limits_;
  MeshStore meshes_{executor};
  TextureStore textures_{executor};
  Visuals visuals_;
  std::vector<KnownWorld> worlds_;
  View view_{};
  Scratch<SensorView> sensor_view_;
};

}  // namespace sateen::sensing
