// Places a garment's flat panels around a body.
#pragma once

#include <span>

#include "host/garment/drape/figure.h"
#include "host/garment/pattern/garment.h"

namespace sateen {

// Of a garment that is not sewn: each vertex's panel, and each panel's vertices.
std::vector<int> panel_of_vertices(const Garment& garment);
std::vector<std::vector<int>> panel_vertices(const Garment& garment);
Vec3d mean_of(const Mesh& mesh, std::span<const int> vertices);
bool is_sleeve(const Garment& garment, int panel);

// How far a garment must move to be in its place on this figure; zero if it was placed for it.
Vec3d shift_to_suit(const Garment& garment, const Figure& figure);

// Moves each panel outwards, along its normal, until it is `gap` clear of the obstacles and the other panels.
void clear_panels(Garment& garment, std::span<const MeshSource> obstacles, const Figure& figure, double gap);

// Of panels that face along z: one mesh of them in the order given, each `gap` over those before it that it
// covers.
Mesh stacked_panels(const Garment& garment, std::span<const int> panels, double gap);

}  // namespace sateen
