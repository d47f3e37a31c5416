#include "host/results/fit/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/base/words.h"

namespace sateen {
namespace {

using Scale = FitMapKind::Scale;

// Red is tight in every map.
constexpr std::array<render::Colour, 5> kRisingRamp{
    {{0.05, 0.12, 0.45}, {0.04, 0.42, 0.55}, {0.35, 0.68, 0.25}, {0.92, 0.62, 0.06}, {0.65, 0.02, 0.02}}};
constexpr std::array<render::Colour, 5> kSignedRamp{
    {{0.02, 0.08, 0.45}, {0.16, 0.42, 0.75}, {0.9, 0.88, 0.78}, {0.92, 0.38, 0.08}, {0.55, 0.01, 0.02}}};
constexpr double kCovered = 0.98;
constexpr double kLoosest = 20;  // cm; on the scale of a full skirt, a tight bodice would not show

// 1, 2 or 5 times a power of ten.
double rounded_up(double value) {
  const double decade = std::pow(10, std::floor(std::log10(value)));
  for (const double step : {1, 2, 5}) {
    if (step * decade >= value) return step * decade;
  }
  return 10 * decade;
}

std::string ease_in_words(const Girths& girths) {
  std::string words;
  for (std::size_t place = 0; place < girths.size(); ++place) {
    if (!girths[place]) continue;
    words += fmt::format("{}{} {:+.1f}", words.empty() ? "" : ", ", kLandmarkNames[place], 100 * girths[place]->ease());
  }
  return words.empty() ? "not round the trunk" : words + " cm";
}

}  // namespace

// Wrinkles shorten a thread far more than loads stretch it, so stretch alone sets the scale of a strain.
render::ColourScale scale_for(const FitMapKind& kind, const FitMaps& maps) {
  constexpr double kLeastEnd = 0.1;
  std::vector<double> sizes{kLeastEnd};
  for (const float value : maps.*kind.values) {
    const double size = kind.per_unit * (kind.scale == Scale::kTightToLoose ? std::abs(value) : value);
    if (size > 0 && std::isfinite(size)) sizes.push_back(size);
  }
  const auto covered = sizes.begin() + static_cast<std::ptrdiff_t>(kCovered * static_cast<double>(sizes.size()));
  std::ranges::nth_element(sizes, covered);
  const double end = rounded_up(std::max(*covered, kLeastEnd));
  if (kind.scale == Scale::kUpToTight) return {0, end, kRisingRamp};
  if (kind.scale == Scale::kSlackToTight) return {-end, end, kSignedRamp};
  render::ColourScale scale{-std::min(end, kLoosest), std::min(end, kLoosest), kSignedRamp};
  std::ranges::reverse(scale.ramp);
  return scale;
}

std::vector<render::Colour> colours_of(const FitMapKind& kind, const FitMaps& maps, const render::ColourScale& scale) {
  std::vector<render::Colour> colours((maps.*kind.values).size());
  std::ranges::transform(maps.*kind.values, colours.begin(),
                         [&](float value) { return scale.at(kind.per_unit * value); });
  return colours;
}

std::vector<std::string> remarks_on(const FitMapKind& kind, const FitMaps& maps, const SceneDescription& scene) {
  if (kind.values != &FitMaps::ease) {
    float highest = 0;
    for (const float value : maps.*kind.values) highest = std::max(highest, value);
    const double shown = kind.per_unit * highest;
    return {fmt::format("up to {:.{}f} {}", shown, shown < 100 ? 1 : 0, kind.unit)};
  }
  std::vector<std::string> lines(maps.girths.size());
  for (std::size_t garment = 0; garment < lines.size(); ++garment) {
    lines[garment] = excerpt(scene.cloths[garment].name) + ": " + ease_in_words(maps.girths[garment]);
  }
  return lines;
}

}  // namespace sateen
