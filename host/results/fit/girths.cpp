#include "host/results/fit/girths.h"

#include <algorithm>
#include <cmath>

#include "host/results/fit/vertex_mean.h"

namespace sateen {
namespace {

constexpr double kClosed = 0.02;      // m of opening
constexpr double kMostOpen = 0.25;    // of the body's girth
constexpr double kLimbMargin = 0.01;  // m beyond the trunk
constexpr double kBand = 0.9;         // of the girth beside it

// Rings about a landmark where the garment may be measured instead. A tailor too measures the chest under the
// armholes, and the waist at its band or seam.
struct Leeway {
  int below;
  int above;
  bool seeks_band;
};
constexpr std::array<Leeway, 3> kLeeway{{{15, 0, false}, {6, 6, true}, {2, 2, false}}};

struct BodyLevel {
  double level;
  PosedRing ring;
  std::vector<Vec3d> limbs;  // points in the ring's plane
};

BodyLevel body_level(const TrunkRing& ring, const Mesh& body) {
  BodyLevel level{ring.level, posed_ring(ring, body.points), {}};
  for (const EdgePoint& point : section_of(body.points, body.triangles, level.ring.plane).points) {
    const Vec3d flat = level.ring.plane.flat(point.at(body.points));
    if (norm(flat) > level.ring.radius + kLimbMargin) level.limbs.push_back(flat);
  }
  return level;
}

// A garment's triangles.
struct Cutting {
  std::vector<Triangle> triangles;
  std::vector<FlatTriangle> flat;

  [[nodiscard]] Vec3d at_rest(int triangle, const EdgePoint& point) const {
    const auto corner = [&](int vertex) {
      return flat[triangle][std::ranges::find(triangles[triangle], vertex) - triangles[triangle].begin()];
    };
    return corner(point.ends[0]) + point.share * (corner(point.ends[1]) - corner(point.ends[0]));
  }
};

std::vector<Cutting> cuttings_of(const Surface& cloth) {
  std::vector<Cutting> cuttings(cloth.first_vertex.size());
  for (std::size_t index = 0; index < cloth.triangles.size(); ++index) {
    const auto after = std::ranges::upper_bound(cloth.first_vertex, cloth.triangles[index][0]);
    Cutting& cutting = cuttings[after - cloth.first_vertex.begin() - 1];
    cutting.triangles.push_back(cloth.triangles[index]);
    cutting.flat.push_back(cloth.flat[index]);
  }
  return cuttings;
}

struct Tape {
  Girth girth;
  bool takes_limb = false;    // it goes round an arm too, as through an armhole
  std::vector<int> vertices;  // beside it, in all layers that are sewn to its own

  [[nodiscard]] bool is_closed() const { return girth.opening < kClosed && !takes_limb; }
};

std::vector<int> vertices_along(const Section& section, const Circuit& circuit) {
  std::vector<Edge> chords(section.chords.size());
  std::ranges::transform(section.chords, chords.begin(), &Section::Chord::ends);
  std::vector<bool> is_passed(section.points.size());
  for (const int point : circuit.points) is_passed[point] = true;
  const Lists pieces = pieces_of(neighbours_of(static_cast<int>(section.points.size()), {}, chords));
  std::vector<int> vertices;
  for (int piece = 0; piece < pieces.size(); ++piece) {
    if (std::ranges::none_of(pieces[piece], [&](int point) { return is_passed[point]; })) continue;
    for (const int point : pieces[piece]) std::ranges::copy(section.points[point].ends, std::back_inserter(vertices));
  }
  return vertices;
}

std::optional<Tape> tape_round(const Cutting& garment, std::span<const Vec3d> points, const BodyLevel& body) {
  const Section section = section_of(points, garment.triangles, body.ring.plane);
  const std::optional<Circuit> circuit = shortest_circuit(section, points, body.ring.plane);
  if (!circuit || circuit->opening > kMostOpen * body.ring.girth) return std::nullopt;
  Girth girth{.level = body.level, .body = body.ring.girth, .opening = circuit->opening};
  for (const int chord : circuit->chords) {
    const auto [ends, triangle] = section.chords[chord];
    const EdgePoint& a = section.points[ends[0]];
    const EdgePoint& b = section.points[ends[1]];
    girth.cut += norm(garment.at_rest(triangle, a) - garment.at_rest(triangle, b));
    girth.worn += norm(a.at(points) - b.at(points));
  }
  std::vector<Vec3d> polygon(circuit->points.size());
  std::ranges::transform(circuit->points, polygon.begin(),
                         [&](int point) { return body.ring.plane.flat(section.points[point].at(points)); });
  const bool takes_limb = std::ranges::any_of(body.limbs, [&](const Vec3d& limb) { return encloses(polygon, limb); });
  return Tape{girth, takes_limb, vertices_along(section, *circuit)};
}

using Tapes = std::vector<std::optional<Tape>>;  // by ring

// The nearest that is closed, and failing that the nearest of all. One that takes in a sleeve is no girth.
std::optional<Girth> girth_near(const Tapes& tapes, int landmark, const Leeway& leeway) {
  std::vector<const Tape*> near;
  for (int away = 0; away <= std::max(leeway.below, leeway.above); ++away) {
    for (const int ring : {landmark - std::min(away, leeway.below), landmark + std::min(away, leeway.above)}) {
      if (ring >= 0 && ring < std::ssize(tapes) && tapes[ring] && !tapes[ring]->takes_limb)
        near.push_back(&*tapes[ring]);
    }
  }
  if (near.empty()) return std::nullopt;
  const Tape* best = std::ranges::max(near, {}, [](const Tape* tape) { return tape->is_closed(); });
  const Tape* band =
      std::ranges::min(near, {}, [](const Tape* tape) { return std::pair(!tape->is_closed(), tape->girth.cut); });
  const bool takes_band = leeway.seeks_band && band->is_closed() && band->girth.cut < kBand * best->girth.cut;
  return (takes_band ? band : best)->girth;
}

// A hem that crosses a level looks like an opening, so open levels count only in a garment that is closed nowhere.
void add_to_map(const Tapes& tapes, VertexMean& map) {
  const bool closes = std::ranges::any_of(tapes, [](const auto& tape) { return tape && tape->is_closed(); });
  for (const std::optional<Tape>& tape : tapes) {
    if (!tape || tape->takes_limb || (closes && !tape->is_closed())) continue;
    for (const int vertex : tape->vertices) map.add(vertex, tape->girth.ease(), 1);
  }
}

}  // namespace

Ease measure_ease(const Surface& cloth, std::span<const Vec3d> points, const Trunk& trunk, const Mesh& body) {
  std::vector<BodyLevel> levels(trunk.rings.size());
  std::ranges::transform(trunk.rings, levels.begin(), [&](const TrunkRing& ring) { return body_level(ring, body); });
  Ease ease;
  VertexMean map(points.size());
  for (const Cutting& garment : cuttings_of(cloth)) {
    Tapes tapes(levels.size());
    std::ranges::transform(levels, tapes.begin(),
                           [&](const BodyLevel& level) { return tape_round(garment, points, level); });
    add_to_map(tapes, map);
    Girths& girths = ease.garments.emplace_back();
    for (std::size_t place = 0; place < girths.size() && !levels.empty(); ++place) {
      const int landmark = trunk.landmarks[place];
      girths[place] = girth_near(tapes, landmark, kLeeway[place]);
      // The garment must pass the landmark too.
      if (girths[place]) girths[place]->body = std::max(girths[place]->body, levels[landmark].ring.girth);
    }
  }
  map.blur(cloth.neighbours, static_cast<int>(std::ceil(kRingSpacing / mean_edge(cloth))));
  ease.map = map.means(NAN);
  return ease;
}

}  // namespace sateen
