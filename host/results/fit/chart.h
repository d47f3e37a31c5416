// A fit map as colours.
#pragma once

#include "host/results/fit/fit_maps.h"
#include "host/results/render/legend.h"

namespace sateen {

// Its ends are round numbers in the map's unit, and take in 98% of the vertices that have a value other than 0.
render::ColourScale scale_for(const FitMapKind& kind, const FitMaps& maps);

std::vector<render::Colour> colours_of(const FitMapKind& kind, const FitMaps& maps, const render::ColourScale& scale);

// Lines for a legend: the highest value, or each garment's ease.
std::vector<std::string> remarks_on(const FitMapKind& kind, const FitMaps& maps, const SceneDescription& scene);

}  // namespace sateen
