// The rows of a triangle: membrane, strain limit and bending.
#pragma once

#include "kernels/data/access.h"
#include "kernels/terms/shell/bend.h"
#include "kernels/terms/shell/strain_limit.h"
#include "kernels/terms/shell/yield.h"

namespace sateen {

// Reads per-triangle records for consecutive triangles.
template <class Real>
struct InOrder {
  int first;
  SATEEN_FN auto operator()(const Record auto* records) const { return Lane<Real>::load(records + first); }
};

// Reads them for the triangles in one slot of a block of fans.
template <class Real>
struct FanSlot {
  int triangles[Lane<Real>::kWidth];
  Real place;  // of the fan's vertex in its triangle

  SATEEN_FN FanSlot(const View& view, int slot)
      : place(Lane<Real>::unstack(view.fans.corner + slot, view.triangles.count, triangles)) {}

  SATEEN_FN auto operator()(const Record auto* records) const { return Lane<Real>::gather(records, triangles); }

  // For the edges that leave the fan's vertex. The slopes at a triangle's three corners sum to zero.
  [[nodiscard]] SATEEN_FN Slopes<Real> turned(const Slopes<Real>& own) const {
    const Real warp = -(own.first_warp + own.second_warp);
    const Real weft = -(own.first_weft + own.second_weft);
    const auto first = place < 0.5F;
    const auto third = place > 1.5F;
    return {select(first, own.first_warp, select(third, warp, own.second_warp)),
            select(first, own.second_warp, select(third, own.first_warp, warp)),
            select(first, own.first_weft, select(third, weft, own.second_weft)),
            select(first, own.second_weft, select(third, own.first_weft, weft))};
  }
};

// Padding has no slopes, and no area.
template <class Real>
SATEEN_FN Real area_of(const Slopes<Real>& slopes) {
  const Real determinant = abs(slopes.first_warp * slopes.second_weft - slopes.second_warp * slopes.first_weft);
  return select(determinant > 0.F, 0.5F / determinant, Real(0.F));
}

// The area follows from the slopes, so a world of one fabric reads nothing else for each triangle.
template <class Real, class Reader>
SATEEN_FN Membrane<Real> membrane_of(const View& view, const World& world, const Slopes<Real>& slopes,
                                     const Reader& read) {
  constexpr float kLeastSlopeOverShear = 0.001F;  // for cloth with no bending stiffness
  const TriangleView& triangles = view.triangles;
  const Moduli<Real> moduli =
      world.uniform ? in_all_lanes<Real>(as<Moduli<float>>(world.moduli)) : read(triangles.moduli);
  Buckling<Real> buckling =
      world.uniform ? in_all_lanes<Real>(as<Buckling<float>>(world.buckling)) : read(triangles.buckling);
  const Real area = area_of(slopes);
  buckling.slope = buckling.slope + (kLeastSlopeOverShear * moduli.shear) * area;
  return {{area * moduli.warp, area * moduli.weft, area * moduli.coupling, area * moduli.shear},
          buckling,
          view.tuning.wrinkle_knee,
          !world.uniform || as<Moduli<float>>(world.moduli).coupling != 0};
}

template <class Real, class Reader>
SATEEN_FN Vec3<Real> set_of(const View& view, const World& world, const Reader& read) {
  return world.plastic ? read(view.triangles.set_strain).xyz : Vec3<Real>{0.F, 0.F, 0.F};
}

template <class Real, class Reader>
SATEEN_FN Stress<Real> stress_of(const View& view, const World& world, const Slopes<Real>& slopes,
                                 const Tangents<Real>& tangents, const Reader& read) {
  const TriangleView& triangles = view.triangles;
  const Damped<Real> start = world.damping > 0 ? read(triangles.start_strain) : Damped<Real>{{0.F, 0.F, 0.F}, 0.F};
  Stress<Real> stress =
      membrane_stress(tangents, membrane_of(view, world, slopes, read), start, set_of<Real>(view, world, read));
  if (world.limited) {
    add_limit(stress, tangents, read(triangles.limit_multiplier), read(triangles.limit_bound).xyz,
              view.tuning.limit_knee);
  }
  return stress;
}

template <class Real>
SATEEN_FN Point<Real> stencil_point(const View& view, const Offset<float>* offsets, int first, int place) {
  return gather_point<Real>(view, offsets, view.triangles.stencil + place * view.triangles.count + first);
}

template <class Real>
SATEEN_FN Tangents<Real> load_tangents(const View& view, const Offset<float>* offsets, int first) {
  const Point<Real> corner = stencil_point<Real>(view, offsets, first, 0);
  return tangents_of(Lane<Real>::load(view.triangles.slopes + first),
                     stencil_point<Real>(view, offsets, first, 1) - corner,
                     stencil_point<Real>(view, offsets, first, 2) - corner);
}

// Points are relative to the first corner. `free` gets each offset's freedom.
template <class Real>
SATEEN_FN Stencil<Real> load_stencil(const View& view, const Offset<float>* offsets, int first, Real (&free)[6]) {
  const Point<Real> corner = stencil_point<Real>(view, offsets, first, 0);
  Stencil<Real> stencil;
  stencil.corners[0] = {0.F, 0.F, 0.F};
  free[0] = corner.freedom();
  SATEEN_UNROLL
  for (int place = 1; place < 6; ++place) {
    const Point<Real> point = stencil_point<Real>(view, offsets, first, place);
    // Not by indexing a conditional: under its sanitizer, GCC 12 then writes to a copy of the array.
    Vec3<Real>& to = place < 3 ? stencil.corners[place % 3] : stencil.wings[place % 3];
    to = point - corner;
    free[place] = point.freedom();
  }
  return stencil;
}

template <class Real>
SATEEN_FN Plate<Real> load_plate(const TriangleView& triangles, int first) {
  const InOrder<Real> read{first};
  return {{read(triangles.plate).stiffness, read(triangles.plate_cross).stiffness},
          read(triangles.rest_angles).angles,
          read(triangles.wing_areas).shares,
          area_of(read(triangles.slopes))};
}

SATEEN_FN bool remembers_angles(const World& world) { return world.damping > 0 || world.plastic; }

template <class Real>
SATEEN_FN Damped<Real> start_angles_of(const View& view, const World& world, int first) {
  return remembers_angles(world) ? Lane<Real>::load(view.triangles.start_angles + first)
                                 : Damped<Real>{{0.F, 0.F, 0.F}, 0.F};
}

// As it now is, with its pins and with what has yielded.
template <class Real>
SATEEN_FN Plate<Real> present_plate(const View& view, const World& world, int first, const Real (&free)[6]) {
  Plate<Real> plate = load_plate<Real>(view.triangles, first);
  plate.stiffness = clamped_stiffness(plate, free);
  if (world.plastic) {
    const Vec3<Real> rest = plate.rest_angles + Lane<Real>::load(view.triangles.set_angles + first).xyz;
    plate.rest_angles = {wrapped(rest.x), wrapped(rest.y), wrapped(rest.z)};
  }
  return plate;
}

template <class Real>
SATEEN_FN void remember_angles(const View& view, int first, Real rate) {
  const TriangleView& triangles = view.triangles;
  Real unused[6];
  const Stencil<Real> stencil = load_stencil<Real>(view, view.vertices.residue, first, unused);
  const Plate<Real> plate = load_plate<Real>(triangles, first);
  const Vec3<Real> angles{hinge_of(stencil, plate, 0).angle, hinge_of(stencil, plate, 1).angle,
                          hinge_of(stencil, plate, 2).angle};
  Lane<Real>::store(triangles.start_angles + first, {angles, rate});
}

template <class Real>
SATEEN_FN void warm_start_limit(const View& view, int first, const Tangents<Real>& tangents, const Clock& clock) {
  const TriangleView& triangles = view.triangles;
  const Tuning& tuning = view.tuning;
  const InOrder<Real> read{first};
  const Real limit = read(triangles.wing_areas).squared_limit;
  const Moduli<Real> moduli =
      membrane_of(view, view.worlds[world_of_triangle(view, first)], read(triangles.slopes), read).moduli;
  const Real penalty =
      max(max(moduli.warp, moduli.weft), moduli.shear) +
      (tuning.hard_penalty / (clock.h * clock.h) + clock.firmness) * read(triangles.rest_angles).mass_times_area;
  const Vec3<Real> kept = Real(tuning.limit_keep) * read(triangles.limit_multiplier).stress;
  Lane<Real>::store(triangles.limit_multiplier + first, {kept, select(limit > 0.F, penalty, Real(0.F))});
  Lane<Real>::store(triangles.limit_bound + first, {limit_bound(tangents, limit, tuning.recovery), 0.F});
}

// After the angles are remembered.
template <class Real>
SATEEN_FN void yield_triangles(const TriangleView& triangles, int first, const Tangents<Real>& tangents) {
  const InOrder<Real> read{first};
  const Yields<Real> limits = read(triangles.yields);
  const Vec3<Real> bent = read(triangles.start_angles).values - read(triangles.rest_angles).angles;
  const Vec3<Real> set = read(triangles.set_angles).xyz;
  Lane<Real>::store(triangles.set_angles + first,
                    {{yielded_angle(bent.x, set.x, limits.angles.x), yielded_angle(bent.y, set.y, limits.angles.y),
                      yielded_angle(bent.z, set.z, limits.angles.z)},
                     0.F});
  Lane<Real>::store(triangles.set_strain + first,
                    {yielded_strain(strain_of(tangents), read(triangles.set_strain).xyz, limits.strain), 0.F});
}

// Notes the shape at the substep's start, for damping, the strain limit and plasticity.
template <class Real>
SATEEN_FN void predict_triangles(const View& view, Pass /*pass*/, int first) {
  const int index = world_of_triangle(view, first);
  const World& world = view.worlds[index];
  const Clock& clock = view.clocks[index];
  if (!is_opening(clock)) return;
  if (world.damping == 0 && !world.limited && !world.plastic) return;
  const Real rate = Lane<Real>::load(view.triangles.plate_cross + first).damping / clock.h;
  if (remembers_angles(world)) remember_angles(view, first, rate);
  const Tangents<Real> tangents = load_tangents<Real>(view, view.vertices.residue, first);
  if (world.damping > 0) Lane<Real>::store(view.triangles.start_strain + first, {strain_of(tangents), rate});
  if (world.limited) warm_start_limit(view, first, tangents, clock);
  if (world.plastic) yield_triangles(view.triangles, first, tangents);
}

// The squared gradient of "is free" over a triangle, for each of its free corners, times the area. A patch's weights
// drop to zero at a pin, and this is the slope that it adds.
template <class Real>
SATEEN_FN Real pin_slope(const Slopes<Real>& slopes, const Real (&free)[3], Real area) {
  const Real a = slopes.first_warp * (free[1] - free[0]) + slopes.second_warp * (free[2] - free[0]);
  const Real b = slopes.first_weft * (free[1] - free[0]) + slopes.second_weft * (free[2] - free[0]);
  return area * (a * a + b * b) / max(free[0] + free[1] + free[2], Real(1.F));
}

template <class Real>
SATEEN_FN void store_corner_forces(const TriangleView& triangles, int first, const Slopes<Real>& slopes,
                                   const Tangents<Real>& pull) {
  const Records<Real> on_b = Lane<Real>::zip({-(slopes.first_warp * pull.warp + slopes.first_weft * pull.weft), 0.F});
  const Records<Real> on_c = Lane<Real>::zip({-(slopes.second_warp * pull.warp + slopes.second_weft * pull.weft), 0.F});
  Lane<Real>::write(triangles.corner_forces + first, (Records<Real>{} - on_b) - on_c);
  Lane<Real>::write(triangles.corner_forces + triangles.count + first, on_b);
  Lane<Real>::write(triangles.corner_forces + 2 * triangles.count + first, on_c);
}

template <class Real>
SATEEN_FN void edges_of(const TriangleView& triangles, const Record auto* points, int first,
                        Records<Real> (&edges)[2]) {
  const Records<Real> corner = Lane<Real>::pick(points, triangles.stencil + first);
  edges[0] = Lane<Real>::pick(points, triangles.stencil + triangles.count + first) - corner;
  edges[1] = Lane<Real>::pick(points, triangles.stencil + 2 * triangles.count + first) - corner;
}

// Positions stand still through a substep, so leaps gather only the offsets.
template <class Real>
SATEEN_FN void note_edges(const View& view, Pass pass, int first) {
  if (!is_leaping(view.clocks[world_of_triangle(view, first)], pass)) return;
  const TriangleView& triangles = view.triangles;
  Records<Real> edges[2];
  edges_of<Real>(triangles, view.vertices.position, first, edges);
  Lane<Real>::write(triangles.base_edges + first, edges[0]);
  Lane<Real>::write(triangles.base_edges + triangles.count + first, edges[1]);
}

template <class Real>
SATEEN_FN void pull_corners(const View& view, Pass pass, int first) {
  const int index = world_of_triangle(view, first);
  if (!is_leaping(view.clocks[index], pass)) return;
  const TriangleView& triangles = view.triangles;
  const Float4* bases[2] = {triangles.base_edges + first, triangles.base_edges + triangles.count + first};
  Records<Real> edges[2];
  edges_of<Real>(triangles, view.vertices.trial, first, edges);
  const InOrder<Real> read{first};
  const Slopes<Real> slopes = read(triangles.slopes);
  const Tangents<Real> tangents = tangents_of(slopes, Lane<Real>::unzip(Lane<Real>::read(bases[0]) + edges[0]).xyz,
                                              Lane<Real>::unzip(Lane<Real>::read(bases[1]) + edges[1]).xyz);
  const Stress<Real> stress = membrane_stress(tangents, membrane_of(view, view.worlds[index], slopes, read),
                                              Damped<Real>{{0.F, 0.F, 0.F}, 0.F});
  store_corner_forces(triangles, first, slopes, traction(tangents, stress));
}

// For a patch level: each corner's force, and the stiffness against stretching in any direction.
template <class Real>
SATEEN_FN void evaluate_membrane(const View& view, Pass pass, int first) {
  const int index = world_of_triangle(view, first);
  const World& world = view.worlds[index];
  if (!is_on_level(view, index, pass)) return;
  const TriangleView& triangles = view.triangles;
  const InOrder<Real> read{first};
  const Point<Real> a = stencil_point<Real>(view, view.vertices.trial, first, 0);
  const Point<Real> b = stencil_point<Real>(view, view.vertices.trial, first, 1);
  const Point<Real> c = stencil_point<Real>(view, view.vertices.trial, first, 2);
  const Slopes<Real> slopes = read(triangles.slopes);
  const Tangents<Real> tangents = tangents_of(slopes, b - a, c - a);
  const Stress<Real> stress = stress_of(view, world, slopes, tangents, read);
  store_corner_forces(triangles, first, slopes, traction(tangents, stress));
  if (!is_first_level(view.clocks[index], pass)) return;
  const Real area = area_of(slopes);
  const Real slope = pin_slope<Real>(slopes, {a.freedom(), b.freedom(), c.freedom()}, area);
  const Sym3<Real> stiffness = stiffness_along<Real>(tangents, stress, {1.F, 1.F, 0.F});
  Lane<Real>::store(triangles.diagonal + first, {stiffness.diagonal, slope});
  Lane<Real>::store(triangles.off + first, {stiffness.off, area});
}

template <class Real>
SATEEN_FN Records<Real> sum_of_corners(const View& view, int first) {
  const Range slots = view.fans.slots[first / kBlock];
  Records<Real> sum{};
  for (int k = 0, slot = slots.first + first % kBlock; k < slots.count; ++k, slot += kBlock) {
    sum += Lane<Real>::pick(view.triangles.corner_forces, view.fans.corner + slot);
  }
  return sum;
}

// Bending is the dearest row, and smooth moves change it little. So it is evaluated when an iteration starts, and again
// after a level or for the pins only where it is stiff. Where it is soft, its first forces stand for the whole substep.
// That acts as a little less mass on the finest ripples, and takes no energy and gives none.
SATEEN_FN bool is_bending_due(const View& view, int index, Pass pass) {
  const Clock& clock = view.clocks[index];
  if (pass.occasion == Occasion::kForLeaps) return is_leaping(clock, pass);
  if (clock.soft_bending)
    return pass.occasion == Occasion::kBeforeSweep && pass.iteration == 0 && is_relaxing(clock, pass);
  const bool due = pass.occasion == Occasion::kAfterLevel ? is_on_level(view, index, pass) : is_relaxing(clock, pass);
  return due && (pass.occasion == Occasion::kBeforeSweep ||
                 bends_stiffly(view.worlds[index], pass.level, clock.h, view.tuning));
}

template <class Real>
SATEEN_FN void evaluate_bending(const View& view, Pass pass, int first) {
  const int index = world_of_triangle(view, first);
  if (!is_bending_due(view, index, pass)) return;
  const TriangleView& triangles = view.triangles;
  Real free[6];
  const Stencil<Real> stencil = load_stencil<Real>(view, view.vertices.trial, first, free);
  const World& world = view.worlds[index];
  ScalarBlock<Real> result[6];
  bend(stencil, present_plate(view, world, first, free), start_angles_of<Real>(view, world, first), result);

  // All six vertices answer this one evaluation, so each takes the stiffness times their crowding.
  Real crowd = 0.F;
  Real free_count = 0.F;
  SATEEN_UNROLL
  for (int place = 0; place < 6; ++place) {
    crowd = crowd + result[place].stiffness;
    free_count = free_count + free[place];
  }
  crowd = crowd / view.clocks[index].relaxation;
  crowd = select(free_count < 6.F, -crowd, crowd);
  SATEEN_UNROLL
  for (int place = 0; place < 6; ++place) {
    Lane<Real>::store(triangles.hinge_forces + place * triangles.count + first,
                      {result[place].force, result[place].stiffness * crowd});
  }
}

template <class Real>
SATEEN_FN void sum_bending(const View& view, Pass pass, int first) {
  if (!is_bending_due(view, world_of_vertex(view, first), pass)) return;
  const Range slots = view.fans.slots[first / kBlock];
  const ScalarBlock<float>* forces = view.triangles.hinge_forces;
  Records<Real> sum{};
  Records<Real> size{};
  for (int k = 0, slot = slots.first + first % kBlock; k < slots.count; ++k, slot += kBlock) {
    const Records<Real> own = Lane<Real>::pick(forces, view.fans.corner + slot);
    const Records<Real> wing = Lane<Real>::pick(forces, view.fans.wing + slot);
    sum += own + wing;
    size += abs(own) + abs(wing);
  }
  Lane<Real>::write(view.vertices.bending + first, without_w(sum) + only_w(size));
  Lane<Real>::store(view.vertices.clamping + first, 0.5F * Lane<Real>::unzip(size - sum).w);
}

template <class Real>
SATEEN_FN void update_limit_duals(const View& view, Pass pass, int first) {
  const int index = world_of_triangle(view, first);
  if (!is_relaxing(view.clocks[index], pass) || !view.worlds[index].limited) return;
  const TriangleView& triangles = view.triangles;
  const InOrder<Real> read{first};
  const LimitMultiplier<Real> multiplier = read(triangles.limit_multiplier);
  const Tangents<Real> tangents = load_tangents<Real>(view, view.vertices.trial, first);
  Lane<Real>::store(triangles.limit_multiplier + first,
                    {limit_stress(tangents, multiplier, read(triangles.limit_bound).xyz), multiplier.penalty});
}

}  // namespace sateen
