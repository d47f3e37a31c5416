// The area that a world's triangles cover, seen along z from far away: a count of cells, a bit each, fitted to them.
#pragma once

#include "kernels/math/atomics.h"
#include "kernels/sensors/facets.h"
#include "kernels/sensors/records.h"

namespace sateen::sensing {

inline constexpr double kCoverReach = 1e9;  // m; a double still counts micrometres there

// A length in whole micrometres, rounded up and made positive, so that an integer maximum can find the greatest.
SATEEN_FN Word encoded(double length) {
  return static_cast<Word>((clamped(length, -kCoverReach, kCoverReach) + kCoverReach) * 1e6) + 1;
}
SATEEN_FN double decoded(Word length) {
  return 1e-6 * (static_cast<double>(static_cast<std::int64_t>(length)) - kCoverReach * 1e6);
}

// Of one word of a row, the bits below a place in the row.
SATEEN_FN Word bits_below(int place, int word) {
  const int count = place - word * kWordBits;
  return count >= kWordBits ? ~Word{0} : (Word{1} << static_cast<unsigned>(max(count, 0))) - 1;
}

SATEEN_FN int count_below(const Word* row, int place) {
  int count = 0;
  for (int word = 0; word * kWordBits < place; ++word) count += bit_count(row[word] & bits_below(place, word));
  return count;
}

SATEEN_FN void fill(Word* row, int first, int end) {
  for (int word = first / kWordBits; word * kWordBits < end; ++word) {
    set_bits(row[word], bits_below(end, word) & ~bits_below(first, word));
  }
}

SATEEN_FN void reach_to(CoverAxis& axis, double place) {
  raise_to(axis.below, encoded(-place));
  raise_to(axis.above, encoded(place));
}

SATEEN_FN void bound_covers(const View& view, Pass /*pass*/, int vertex) {
  const SensorView& sensors = *view.sensors;
  const int owner = owner_of(vertex, sensors.first_vertex, {0, sensors.object_count});
  Cover& cover = sensors.covers[sensors.objects[owner].world];
  reach_to(cover.x, sensors.vertices[vertex].point.x);
  reach_to(cover.y, sensors.vertices[vertex].point.y);
}

SATEEN_FN double bin_width(const CoverAxis& axis) { return (decoded(axis.above) + decoded(axis.below)) / kCoverBins; }

// A triangle's three corners along one axis, in bins.
SATEEN_FN Vec3d in_bins(const CoverAxis& axis, const Vec3d& places) {
  const double below = decoded(axis.below);
  return (1 / bin_width(axis)) * (places + Vec3d{below, below, below});
}

SATEEN_FN int bin_at(double place) { return static_cast<int>(clamped(place, 0.0, kCoverBins - 1.0)); }
SATEEN_FN Vec3d xs_of(const Corners& corners) { return {corners.a.point.x, corners.b.point.x, corners.c.point.x}; }
SATEEN_FN Vec3d ys_of(const Corners& corners) { return {corners.a.point.y, corners.b.point.y, corners.c.point.y}; }

SATEEN_FN void mark(CoverAxis& axis, const Vec3d& places) {
  const Vec3d at = in_bins(axis, places);
  fill(axis.bins, bin_at(min(at.x, min(at.y, at.z))), bin_at(max(at.x, max(at.y, at.z))) + 1);
}

SATEEN_FN void mark_covers(const View& view, Pass /*pass*/, int index) {
  const SensorView& sensors = *view.sensors;
  const Facet facet = find_facet(sensors, index);
  const Corners corners = corners_of(sensors, facet);
  Cover& cover = sensors.covers[facet.object.world];
  mark(cover.x, xs_of(corners));
  mark(cover.y, ys_of(corners));
}

// No empty bin lies within a triangle, so closing those before it moves it whole.
SATEEN_FN Vec3f in_cells(const CoverAxis& axis, const Vec3d& places, int cells) {
  const Vec3d at = in_bins(axis, places);
  const int bin = bin_at(at.x);
  const double empty = bin - count_below(axis.bins, bin);
  const double scale = static_cast<double>(cells) / count_below(axis.bins, kCoverBins);
  return vec_cast<float>(scale * (at - Vec3d{empty, empty, empty}));
}

// The first cell whose centre lies beyond a place.
SATEEN_FN int cell_after(float place, int cells) {
  return static_cast<int>(clamped(place + 0.5F, 0.0F, static_cast<float>(cells)));
}

struct Spot {
  float x, y;
};

SATEEN_FN void order(Spot& upper, Spot& lower) {
  const Spot first = upper;
  const bool swapped = lower.y < upper.y;
  upper = swapped ? lower : upper;
  lower = swapped ? first : lower;
}

// Two triangles that share an edge find the same crossings on it.
SATEEN_FN float crossing(const Spot& upper, const Spot& lower, float y) {
  return upper.x + (lower.x - upper.x) * clamped((y - upper.y) / max(lower.y - upper.y, kTiny), 0.0F, 1.0F);
}

SATEEN_FN void fill_covers(const View& view, Pass /*pass*/, int index) {
  const SensorView& sensors = *view.sensors;
  const Facet facet = find_facet(sensors, index);
  const Corners corners = corners_of(sensors, facet);
  Cover& cover = sensors.covers[facet.object.world];
  const Vec3f xs = in_cells(cover.x, xs_of(corners), kCoverColumns);
  const Vec3f ys = in_cells(cover.y, ys_of(corners), kCoverRows);
  Spot top{xs.x, ys.x};
  Spot middle{xs.y, ys.y};
  Spot bottom{xs.z, ys.z};
  order(top, middle);
  order(middle, bottom);
  order(top, middle);
  for (int row = cell_after(top.y, kCoverRows); row < cell_after(bottom.y, kCoverRows); ++row) {
    const float y = static_cast<float>(row) + 0.5F;
    const int one = cell_after(crossing(top, bottom, y), kCoverColumns);
    const int other = cell_after(y < middle.y ? crossing(top, middle, y) : crossing(middle, bottom, y), kCoverColumns);
    fill(cover.cells[row], min(one, other), max(one, other));
  }
}

SATEEN_FN void count_covers(const View& view, Pass /*pass*/, int row) {
  Cover& cover = view.sensors->covers[row / kCoverRows];
  add_to(cover.count, count_below(cover.cells[row % kCoverRows], kCoverColumns));
}

SATEEN_FN double marked_length(const CoverAxis& axis) { return count_below(axis.bins, kCoverBins) * bin_width(axis); }

SATEEN_FN void measure_covers(const View& view, Pass /*pass*/, int world) {
  const Cover& cover = view.sensors->covers[world];
  const double share = static_cast<double>(cover.count) / (kCoverRows * kCoverColumns);
  view.sensors->areas[world] = static_cast<float>(share * marked_length(cover.x) * marked_length(cover.y));
}

}  // namespace sateen::sensing
