// A world's tetrahedra.
#include <cmath>

#include "host/model/world_parts.h"

namespace sateen {
namespace {

// Rounding leaves traces where a slope is zero, and each would make its vertex sum a row for nothing.
Float4 weights_along(const SolidElement& solid, int axis) {
  std::array<double, 4> weights{};
  double spread = 0;
  for (int k = 0; k < 4; ++k) {
    weights[k] = component(solid.slopes[k], axis);
    spread += std::abs(weights[k]);
  }
  const auto kept = [&](int k) { return std::abs(weights[k]) < 1e-9 * spread ? 0 : static_cast<float>(weights[k]); };
  return {kept(0), kept(1), kept(2), kept(3)};
}

// A row between vertices must not start with a negative weight, so its axis may have to be reversed.
void set_solid(Model& model, const WorldParts& parts, const SolidElement& solid, int index) {
  Int4 corners{};
  for (int k = 0; k < 4; ++k) corners.at[k] = parts.slot(solid.corners[k]);
  float hand = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const Float4 weights = weights_along(solid, axis);
    const float sign = weights.x < 0 ? -1 : 1;
    hand *= sign;
    model.rows[kSolidRows].vertices[solid_row(index, axis)] = corners;
    model.rows[kSolidRows].weights[solid_row(index, axis)] = sign * weights;
  }
  const Cloth& cloth = *parts.surface.cloth[solid.corners[0]];
  const auto& material = std::get<SoftSolid>(cloth.kind);
  const double mu = solid.volume * material.young / (2 * (1 + material.poisson));
  model.solids.laws[index] = {.shear = static_cast<float>(mu),
                              .volume = static_cast<float>(mu / (1 - 2 * material.poisson)),
                              .damping = static_cast<float>(cloth.fabric.damping),
                              .hand = hand};
}

}  // namespace

void add_solids(Model& model, const WorldParts& parts) {
  SolidArrays<OnHost>& arrays = model.solids;
  RowArrays<OnHost>& rows = model.rows[kSolidRows];
  arrays.laws.resize(padded(size_of(parts.surface.solids)));
  arrays.block_world.resize(arrays.laws.size() / kBlock);
  resize_all(3 * arrays.laws.size(), rows.vertices, rows.weights);
  for (int i = 0; i < size_of(parts.surface.solids); ++i) set_solid(model, parts, parts.surface.solids[i], i);
}

void shift_solids(Model& own, const Starts& starts) { shift(own.solids.block_world, starts.world); }

}  // namespace sateen
