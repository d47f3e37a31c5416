// Where a garment is tight and where it is loose (docs/fit.md).
#pragma once

#include "host/results/fit/girths.h"

namespace sateen {

// Per vertex.
struct FitMaps {
  std::vector<float> warp_strain;
  std::vector<float> weft_strain;
  std::vector<float> tension;   // N/m
  std::vector<float> pressure;  // Pa
  std::vector<float> ease;      // m; NaN off the trunk
  std::vector<Girths> girths;   // per garment
};

struct FitMapKind {
  // What the colours run between.
  enum class Scale : std::uint8_t { kUpToTight, kSlackToTight, kTightToLoose };

  const char* name;  // of its file and for --map
  std::vector<float> FitMaps::* values;
  const char* title;
  const char* unit;  // that people read it in
  double per_unit;   // times an array's value gives that unit
  Scale scale;
};

// The result's files, the pictures and the viewer all walk this table.
inline constexpr auto kFitMapKinds = std::to_array<FitMapKind>({
    {"warp_strain", &FitMaps::warp_strain, "Warp strain", "%", 100, FitMapKind::Scale::kSlackToTight},
    {"weft_strain", &FitMaps::weft_strain, "Weft strain", "%", 100, FitMapKind::Scale::kSlackToTight},
    {"tension", &FitMaps::tension, "Tension", "N/m", 1, FitMapKind::Scale::kUpToTight},
    {"pressure", &FitMaps::pressure, "Pressure", "Pa", 1, FitMapKind::Scale::kUpToTight},
    {"ease", &FitMaps::ease, "Ease", "cm", 100, FitMapKind::Scale::kTightToLoose},
});

// Throws Error for an unknown name.
const FitMapKind& fit_map_called(std::string_view name);

// Measures any frame of a drape's scene, whose first collider is the body. The scene must outlive it.
class FitGauge {
 public:
  FitGauge(const SceneDescription& scene, const std::map<std::string, double>& measurements);

  [[nodiscard]] FitMaps measure(std::span<const Vec3d> points, int frame) const;

 private:
  const SceneDescription& scene_;
  Surface cloth_;
  Trunk trunk_;
};

}  // namespace sateen
