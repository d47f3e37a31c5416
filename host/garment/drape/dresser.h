// Puts garments on a body one by one, on a coarse mesh.
#pragma once

#include "host/garment/drape/body_distance.h"
#include "host/garment/drape/figure.h"
#include "host/garment/drape/stager.h"

namespace sateen {

// A garment as the engine takes it, with its eased flat shape for a rest shape.
Cloth cloth_of(const Garment& garment, const Wearable& wearable);

class Dresser {
 public:
  Dresser(const MeshSource& body, const DrapeOptions& options, Stager& stager);

  // Over those before it. A pattern ends sewn and nearly settled, at twice the resolution.
  DrapedGarment put_on(const Wearable& wearable);

  // The vertices of the pieces that the body does not carry.
  [[nodiscard]] std::vector<int> fallen(const Mesh& garment) const;
  // Adds one under the feet, if the scene's cloth is near it and not beneath it.
  void add_floor(SceneDescription& scene) const;
  [[nodiscard]] const Figure& figure() const { return figure_; }
  [[nodiscard]] const BodyDistance& body() const { return distance_; }

 private:
  struct Method;
  struct Attempt {
    DrapedGarment draped;
    int crossings = 0;

    [[nodiscard]] int faults() const;
  };

  DrapedGarment tailor(const Wearable& wearable);
  [[nodiscard]] DrapedGarment place(const Pattern& pattern) const;
  Attempt attempt(DrapedGarment draped, const Wearable& wearable, const Method& method);
  void stitch(DrapedGarment& draped, const Wearable& wearable, const Method& method);
  // Returns the crossings that are left.
  int untangle_on_body(Mesh& mesh) const;
  void hang(Garment& garment, const Wearable& wearable, const std::vector<std::array<int, 2>>& basting);
  [[nodiscard]] SceneDescription coarse_scene(const Garment& garment, const Wearable& wearable, int frames) const;

  Figure figure_;
  std::vector<MeshSource> obstacles_;  // a stand-in for the body, and the garments on it
  BodyDistance distance_;
  Stager& stager_;
  double spacing_;
};

}  // namespace sateen
