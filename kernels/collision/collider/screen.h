// Most pairs with a mesh, a sphere or a plane are out of reach, or clear the plane of their closest points. Those are
// settled here, side by side. Only the others, and the few that may have a row, are looked at one by one.
#pragma once

#include "kernels/collision/collider/pairs.h"
#include "kernels/geometry/gap.h"

namespace sateen {

template <class Real>
struct alignas(kRecordAlignment<Real>) PairShape {
  Real size;    // of the cloth's feature
  Real radius;  // m, of a sphere; -1 for a plane, whose normal is then the obstacle
  Real track;   // its collider's; -1 if the pair is not for the screen
  Real unused;
};

template <class Real>
struct alignas(kRecordAlignment<Real>) PairLimits {
  Real reach;  // m, beyond its allowance
  Real wall;   // m
  Real due;    // m: likewise, for a row
  Real unused;
};

// As they lie in memory. Points are in the collider's frame, and unused places repeat the first.
template <int kWidth>
struct ScreenedPairs {
  PairShape<float> shapes[kWidth];
  PairLimits<float> limits[kWidth];
  Ball<float> anchors[3][kWidth];
  Ball<float> bases[3][kWidth];
  Offset<float> trials[3][kWidth];
  Float4 obstacles[3][kWidth];
  Int4 vertices[kWidth];

  SATEEN_FN void take(const View& view, const Pair& pair, int lane) {
    const PairKey key = view.contact.candidates[pair.candidate].key;
    const Face& face = view.contact.faces[pair.face];
    const World& world = view.worlds[face.world];
    const ColliderRecord& record = collider_of(view, world, key.collider);
    const int size = size_of(key.cloth_feature);
    const bool is_mesh = record.nodes.count > 0;
    if (!is_mesh && (record.convex.kind == ConvexKind::kCylinder || record.convex.half_length != 0)) return;
    const Vec3<int> corners = corners_of(face, key.cloth_feature);
    const Vicinity* own = &vicinity_of(view, world, key.collider, corners.x);
    const bool may_enter = may_be_entered(view, face, record);
    const auto from = [&](int corner) { return xyz(own[corner - corners.x].from); };
    if (may_enter && !is_outside(view, record, key.face, {from(corners.x), from(corners.y), from(corners.z), size}))
      return;
    const Offset<float>* trial = view.vertices.trial;
    const float margin = surface_of(view, corners.x, size == 1).half_thickness;
    // In a pinch, or under a collider that gives way, the trial does not foretell which rows will be needed.
    entry_of(limits, lane) = {reach_of_pair(world, key.cloth_feature) * margin, wall_share(view, corners.x) * margin,
                              may_enter || world.modes.count > 0 ? kHuge : margin, 0};
    entry_of(shapes, lane) = {
        static_cast<float>(size),
        is_mesh ? 0 : select(record.convex.kind == ConvexKind::kPlane, -1.F, record.convex.radius),
        static_cast<float>(record.track), 0};
    entry_of(vertices, lane) = {
        {corners.x, corners.y | -static_cast<int>(size < 2), corners.z | -static_cast<int>(size < 3), -1}};
    const int* points = is_mesh ? view.colliders.faces[key.face].corners : nullptr;
    SATEEN_UNROLL
    for (int k = 0; k < 3; ++k) {
      const int vertex = select(k == 0, corners.x, select(k == 1, corners.y, corners.z));
      entry_of(anchors[k], lane) = own[vertex - corners.x].from;
      entry_of(bases[k], lane) = own[vertex - corners.x].base;
      entry_of(trials[k], lane) = trial[vertex];
      entry_of(obstacles[k], lane) =
          is_mesh ? view.colliders.points[points[place_of(key.collider_feature, k)]]
                  : pack(select(record.convex.kind == ConvexKind::kPlane, record.convex.normal, Vec3f{}));
    }
  }
};

// The normal points to the cloth.
template <class Real>
SATEEN_FN Nearest<Real> nearest_of(const Ball<Real> (&cloth)[3], const Vec3<Real> (&other)[3], Real size) {
  const auto point = size < 1.5F;
  const auto face = size > 2.5F;
  const Real edges = select(abs(size - 2.F) < 0.5F, Real(1.F), Real(0.F));
  Nearest<Real> near = nearest(gap_of(select(face, other[0], cloth[0].xyz),
                                      select(point, other[0], select(face, cloth[0].xyz, cloth[1].xyz)),
                                      select(point, other[1], select(face, cloth[1].xyz, other[0])),
                                      select(point, other[2], select(face, cloth[2].xyz, other[1])), edges));
  near.normal = select(face, -near.normal, near.normal);
  return near;
}

// Pairs in a row are mostly with one collider.
template <class Real>
SATEEN_FN Vec3<Real> to_world(const View& view, const PairShape<float>* shapes, Real tracks, const Vec3<Real>& local) {
  Vec3<Real> turned = local;
  for (unsigned left = bits_of(tracks > -1.F); left != 0;) {
    const float track = shapes[Lane<Real>::kWidth == 1 ? 0 : lowest_bit(left)].track;
    const Frame& frame = view.frames[static_cast<int>(track)];
    const auto own = abs(tracks - track) < 0.5F;
    turned = select(own, mat_cast<Real>(frame.rotation) * local + mat_cast<Real>(frame.turn) * local, turned);
    left &= ~bits_of(own);
  }
  return turned;
}

// Where the closest points of some pairs are, as of Nearest.
template <int kWidth>
struct ScreenedPoints {
  RowNormal normals[kWidth];
  Float4 places[kWidth];  // s and t

  [[nodiscard]] SATEEN_FN Closest closest(int lane, int size) {
    const RowNormal& normal = entry_of(normals, lane);
    const Float4 w = weights_at(entry_of(places, lane).x, entry_of(places, lane).y, size == 2);
    const Vec3f point{1, 0, 0};
    const Vec3f face{-w.y, -w.z, -w.w};
    if (size == 2) return {normal.xyz, normal.gap, {w.x, w.y, 0}, {-w.z, -w.w, 0}};
    return {normal.xyz, normal.gap, select(size == 1, point, face), select(size == 1, face, point)};
  }
};

// A bit for each pair.
struct Screening {
  unsigned far = 0;
  unsigned clear = 0;  // its plane is written
  unsigned rows = 0;   // it may have a row
};

template <class Real>
SATEEN_FN Screening screen_pairs(const View& view, const ScreenedPairs<Lane<Real>::kWidth>& pairs, Pair* out,
                                 ScreenedPoints<Lane<Real>::kWidth>& points) {
  const PairShape<Real> shape = Lane<Real>::load(pairs.shapes);
  const unsigned taken = bits_of(shape.track > -1.F);
  if (taken == 0) return {};
  const Ball<Real> cloth[3] = {Lane<Real>::load(pairs.anchors[0]), Lane<Real>::load(pairs.anchors[1]),
                               Lane<Real>::load(pairs.anchors[2])};
  const Vec3<Real> other[3] = {Lane<Real>::load(pairs.obstacles[0]).xyz, Lane<Real>::load(pairs.obstacles[1]).xyz,
                               Lane<Real>::load(pairs.obstacles[2]).xyz};
  const auto is_plane = shape.radius < 0.F;
  Nearest<Real> near{other[0], 0.F, 0.F, 0.F};
  if ((taken & ~bits_of(is_plane)) != 0) near = nearest_of(cloth, other, shape.size);
  const Vec3<Real> local = select(is_plane, other[0], near.normal);
  const Real distance = select(is_plane, dot(local, cloth[0].xyz), near.distance - shape.radius);
  const Real height = select(is_plane, Real(0.F),
                             max(dot(local, other[0]), max(dot(local, other[1]), dot(local, other[2]))) + shape.radius);

  const Vec3<Real> normal = to_world(view, pairs.shapes, shape.track, local);
  const PairLimits<Real> limits = Lane<Real>::load(pairs.limits);
  Real bounds[3];
  Real least = distance;
  SATEEN_UNROLL
  for (int k = 0; k < 3; ++k) {
    const Vec3<Real> base = Lane<Real>::load(pairs.bases[k]).xyz;
    const Real gap = dot(local, cloth[k].xyz) - height;
    bounds[k] = dot(normal, base) - (gap - limits.wall);
    least = min(least, gap + dot(normal, Lane<Real>::load(pairs.trials[k]).xyz - base));
  }
  constexpr int kRecords = sizeof(Pair) / sizeof(Float4);
  Lane<Real>::store(&out->normal, {normal, 0.F}, kRecords);
  Lane<Real>::store(&out->bounds, {{bounds[0], bounds[1], bounds[2]}, 0.F}, kRecords);
  Lane<Real>::store(points.normals, {local, distance});
  Lane<Real>::store(points.places, {{near.s, near.t, 0.F}, 0.F});

  const Real allowance = max(cloth[0].radius, max(cloth[1].radius, cloth[2].radius));
  const auto is_point = shape.size < 1.5F;
  const unsigned far = taken & ~bits_of(distance < limits.reach + allowance);
  // A vertex over a surface has its row from as far as it may go. Other rows only add to those, and come when due.
  const Real edges = select(abs(shape.size - 2.F) < 0.5F, Real(1.F), Real(0.F));
  const unsigned inside = bits_of(depth_inside(near.s, near.t, edges) > 0.F) | bits_of(abs(shape.radius) > 0.F);
  const unsigned due = bits_of(least < limits.due + view.tuning.row_reach * allowance);
  return {far, taken & ~far & bits_of(least > 2.F * limits.wall),
          (inside & (bits_of(is_point) | due)) | (due & bits_of(edges < 0.5F))};
}

template <class Real>
SATEEN_FN void separate_pairs(const View& view, Pass pass, int first) {
  constexpr int kWidth = Lane<Real>::kWidth;
  const ContactView& contact = view.contact;
  const int count = min(*contact.pair_count - first, kWidth);
  Pair* own = contact.pairs + first;
  ScreenedPairs<kWidth> pairs{};
  Lane<Real>::store(pairs.shapes, {1.F, 0.F, -1.F, 0.F});
  SATEEN_NO_UNROLL
  for (int lane = 0; lane < count; ++lane) pairs.take(view, own[lane], lane);
  ScreenedPoints<kWidth> points{};
  const auto [far, clear, rows] = screen_pairs<Real>(view, pairs, own, points);
  const bool for_rows = pass.detection == Detection::kBeforeDescent;
  unsigned left = first_bits(count) & ~(far | (for_rows ? clear & ~rows : clear));
  for (unsigned bits = far | clear; bits != 0; bits &= bits - 1) {
    const int lane = lowest_bit(bits);
    const bool is_far = (far >> lane & 1U) != 0;
    const RowNormal& normal = entry_of(points.normals, lane);
    // Any vertex is nearest to a plane.
    const bool is_on_plane = for_rows && !is_far && entry_of(pairs.shapes, lane).radius < 0;
    own[lane].deficits = {};
    own[lane].row_normal = normal;
    own[lane].row_weights = {{1, 0, 0}, is_on_plane ? entry_of(pairs.trials[0], lane).freedom : 0};
    if (is_on_plane && own[lane].row_weights.has_row == 0)
      own[lane].row_weights.has_row = waking_freedom(view, entry_of(pairs.vertices, lane).at[0]);
    contact.pair_vertices[first + lane] = is_far ? Int4{{-1, -1, -1, -1}} : entry_of(pairs.vertices, lane);
    if (for_rows) contact.candidates[own[lane].candidate].distance = normal.gap;
    left &= ~(bits_of(is_on_plane) << lane);
  }
  for (; left != 0; left &= left - 1) {
    const int lane = lowest_bit(left);
    const PairSite site = site_of(view, own[lane]);
    const bool is_clear = (clear >> lane & 1U) != 0;
    Closest near = is_clear ? points.closest(lane, site.size()) : Closest{};
    if ((is_clear || separate_pair(view, pass, site, first + lane, near)) && for_rows)
      offer_row(view, site, near, own[lane]);
  }
}

}  // namespace sateen
