#include "host/geometry/untangle/contours.h"

#include <tuple>

namespace sateen::untangling {
namespace {

// Two faces cut each other in a segment, which ends at two crossings, or at one and a vertex that they share.
struct SegmentEnd {
  Edge faces;
  int crossing;
};

std::vector<SegmentEnd> segment_ends(const Sheets& sheets, const std::vector<Crossing>& crossings) {
  std::vector<SegmentEnd> ends;
  for (int i = 0; i < std::ssize(crossings); ++i) {
    for (const int face : sheets.edge_faces[crossings[i].edge]) {
      ends.push_back({{std::min(face, crossings[i].face), std::max(face, crossings[i].face)}, i});
    }
  }
  std::ranges::sort(ends, {}, [](const SegmentEnd& end) { return std::tie(end.faces, end.crossing); });
  return ends;
}

Vec3d place_of(const Sheets& sheets, const Crossing& crossing) {
  return point_at(corners_of(sheets, crossing.face), crossing.at.weights);
}

// Every crossing as a contour of its own, with its share of the length, and which of them are neighbours.
struct Chain {
  std::vector<Contour> parts;
  std::vector<Edge> links;
};

Chain chain_of(const Sheets& sheets, const std::vector<Crossing>& crossings) {
  Chain chain;
  for (const Crossing& crossing : crossings) chain.parts.push_back({{{crossing, 0, {}}}});
  const auto pull = [&](int crossing, const Vec3d& to, double share) {
    const Vec3d way = to - place_of(sheets, crossings[crossing]);
    chain.parts[crossing].knots[0].tension += normalized(way);
    chain.parts[crossing].length += share * norm(way);
  };
  const std::vector<SegmentEnd> ends = segment_ends(sheets, crossings);
  for (std::size_t at = 0; at < ends.size(); ++at) {
    const int own = ends[at].crossing;
    const Triangle& triangle = sheets.triangles[ends[at].faces[0]];
    if (at > 0 && ends[at - 1].faces == ends[at].faces) {
      const int other = ends[at - 1].crossing;
      for (const Edge& link : {Edge{own, other}, Edge{other, own}}) {
        chain.links.push_back(link);
        pull(link[0], place_of(sheets, crossings[link[1]]), 0.5);
      }
    } else if (const auto* shared = std::ranges::find_first_of(triangle, sheets.triangles[ends[at].faces[1]]);
               shared != triangle.end()) {
      pull(own, sheets.points[*shared], 1);
      chain.parts[own].pinched = true;
    }
  }
  return chain;
}

}  // namespace

std::vector<Contour> trace_contours(const Sheets& sheets, const std::vector<Crossing>& crossings) {
  const Chain chain = chain_of(sheets, crossings);
  const Lists neighbours = group_items(static_cast<int>(crossings.size()), chain.links);
  std::vector<int> sheet(crossings.size(), -1);
  std::vector<Contour> contours;
  for (int first = 0; first < std::ssize(crossings); ++first) {
    if (sheet[first] >= 0) continue;
    sheet[first] = 0;
    Contour& contour = contours.emplace_back();
    for (std::vector<int> waiting{first}; !waiting.empty();) {
      const int own = waiting.back();
      waiting.pop_back();
      contour.knots.push_back({crossings[own], sheet[own], chain.parts[own].knots[0].tension});
      contour.length += chain.parts[own].length;
      contour.pinched = contour.pinched || chain.parts[own].pinched;
      for (const int next : neighbours[own]) {
        if (sheet[next] >= 0) continue;
        sheet[next] = crossings[next].face == crossings[own].face ? sheet[own] : 1 - sheet[own];
        waiting.push_back(next);
      }
    }
  }
  return contours;
}

Vec3d shortening(const Sheets& sheets, const Contour& contour) {
  // The gradient has no bound where an edge grazes its face.
  constexpr double kLeastSlope = 0.02;
  Vec3d sum{};
  for (const Knot& knot : contour.knots) {
    const Edge& ends = sheets.edges[knot.crossing.edge];
    const Vec3d way = normalized(sheets.points[ends[1]] - sheets.points[ends[0]]);
    const Vec3d normal = normalized(sheets.area_normal(knot.crossing.face));
    const double slope = std::copysign(std::max(std::abs(dot(way, normal)), kLeastSlope), dot(way, normal));
    sum += (knot.sheet == 0 ? 1 : -1) * (0.5 * knot.tension - (dot(way, knot.tension) / slope) * normal);
  }
  return normalized(sum);
}

}  // namespace sateen::untangling
