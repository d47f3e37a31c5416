// A garment's construction, in the engine's terms.
#pragma once

#include "host/garment/pattern/garment.h"
#include "host/scene/description.h"

namespace sateen {

bool has_buttons(const Pattern& pattern);

// Gives the cloth its pressed folds, stiff seams, elastics and interfacing, and its buttons their material.
void add_finishes(Cloth& cloth, const Garment& garment, const Pattern& pattern);

// Sets a disc on each button's point, in a last panel of their own. `box_points` grows with the mesh.
void add_buttons(Garment& garment, std::vector<Vec3d>& box_points);

inline constexpr const char* kButtonsPanel = "buttons";

}  // namespace sateen
