#include "host/garment/cad/draft.h"

#include <fmt/core.h>

#include <ranges>
#include <utility>

#include "host/base/words.h"

namespace sateen::cad {
namespace {

constexpr double kOnFold = 0.001;  // m
constexpr std::size_t kMostLinePoints = 1000;

// A ring that starts and ends at one of its points.
Polyline started_at(Polyline ring, std::size_t first) {
  ring.pop_back();
  std::ranges::rotate(ring, ring.begin() + static_cast<std::ptrdiff_t>(first));
  ring.push_back(ring.front());
  return ring;
}

std::size_t furthest_from(const Polyline& line, Flat from) {
  return std::ranges::max_element(line, {}, [&](Flat point) { return norm(point - from); }) - line.begin();
}

std::array<Polyline, 2> parted_at(const Polyline& line, std::size_t point) {
  const auto middle = line.begin() + static_cast<std::ptrdiff_t>(point);
  return {Polyline(line.begin(), middle + 1), Polyline(middle, line.end())};
}

}  // namespace

Draft::Draft(const Piece& piece, const Field& entry, double unit)
    : piece_(&piece), unit_(unit), numbers_(static_cast<int>(piece.edges.size())) {
  for (const Polyline& edge : piece.edges) edges_.push_back({std::to_string(edges_.size()), edge});
  for (const Polyline& drawn : piece.lines) lines_.push_back({fmt::format("L{}", lines_.size()), drawn});
  for (const std::string_view name : entry["lines"].keys()) {
    const Field field = entry["lines"][name];
    const bool is_taken = name.empty() || name.find_first_of("0123456789#") == 0 ||
                          std::ranges::count(lines_, name, &NamedLine::name) > 0;
    if (is_taken || name.find_first_of("+[ ") != std::string_view::npos)
      field.fail("give it a new name that starts with a letter, and has no space, + or [");
    const std::vector<Field> points = field.elements();
    if (points.size() < 2 || points.size() > kMostLinePoints)
      field.fail(fmt::format("list 2 to {} points, as in [[0, 40], [200, 40]]", kMostLinePoints));
    lines_.push_back({std::string(name), {}});
    for (const Field& own : points) lines_.back().points.push_back(point(own));
  }
  if (const Field fold = entry["fold"]) {
    if (!fold.is("none")) remove_fold(fold.integer(0, static_cast<int>(edges_.size()) - 1, "none"), fold);
  } else if (piece.fold) {
    remove_fold(*piece.fold, entry);
  }
  for (const Field& dart : entry["darts"].elements()) cut_dart(dart);
  for (const Polyline& cutout : piece.cutouts) {
    const Polyline outline = loop();
    if (!std::ranges::all_of(cutout, [&](Flat own) { return encloses(outline, own); }))
      entry.fail("a cutout reaches past its sewing line; move it inside");
    cut_hole(cutout, /*is_dart=*/false);
  }
}

Polyline Draft::loop() const {
  Polyline points;
  for (const NamedLine& edge : edges_) points.insert(points.end(), edge.points.begin(), edge.points.end() - 1);
  if (has_fold_) points.push_back(edges_.back().points.back());
  points.push_back(points.front());
  return points;
}

Flat Draft::point(const Field& field) const {
  if (field.is_text()) {
    std::vector<std::string> names(piece_->drill_holes.size());
    for (std::size_t k = 0; k < names.size(); ++k) names[k] = fmt::format("P{}", k);
    if (names.empty()) field.fail("the piece has no drill holes; write a point as [x, y]");
    return piece_->drill_holes[field.choice(std::vector<std::string_view>(names.begin(), names.end()))];
  }
  if (!field.is_list()) field.fail("write a point as [x, y], or name a drill hole");
  const auto [x, y] = field.pair({-100 / unit_, 100 / unit_});
  return unit_ * Flat{piece_->growth.x * x, piece_->growth.y * y};
}

// A notch may have parted the fold into several edges.
void Draft::remove_fold(int edge, const Field& field) {
  const Flat start = edges_[edge].points.front();
  const Flat along = edges_[edge].points.back() - start;
  const auto is_on_fold = [&](const NamedLine& own) {
    return std::ranges::all_of(own.points,
                               [&](Flat at) { return std::abs(cross(along, at - start)) < kOnFold * norm(along); });
  };
  const auto is_beyond = [&](Flat at) { return cross(along, at - start) < -kOnFold * norm(along); };
  if (!is_on_fold(edges_[edge]) || std::ranges::any_of(loop(), is_beyond)) {
    field.fail(fmt::format("edge {} of {} is not a straight edge with all of the piece on one side; fold it on another",
                           edge, piece_->name));
  }
  std::ranges::rotate(edges_, edges_.begin() + edge);
  while (!edges_.empty() && is_on_fold(edges_.front())) edges_.erase(edges_.begin());
  while (!edges_.empty() && is_on_fold(edges_.back())) edges_.pop_back();
  if (edges_.empty()) field.fail("the piece has no width; choose another");
  has_fold_ = true;
}

void Draft::unfold() {
  if (!has_fold_) return;
  const Flat start = edges_.front().points.front();
  const Flat along = edges_.back().points.back() - start;
  const auto mirrored = [&](Polyline line) {
    for (Flat& at : line) at = start + 2 * dot(at - start, along) / dot(along, along) * along - (at - start);
    return reversed(line);
  };
  for (NamedLine& line : lines_) line.points = inside_of(line.points);
  for (const NamedLine& line : std::vector(lines_)) lines_.push_back({line.name, mirrored(line.points)});
  for (const NamedLine& edge : std::vector(edges_.rbegin(), edges_.rend())) {
    const bool is_cut_out = edge.name.starts_with('#');
    edges_.push_back({is_cut_out ? edge.name + '\'' : std::to_string(2 * numbers_ - 1 - std::stoi(edge.name)),
                      mirrored(edge.points)});
  }
  for (const Dart& dart : std::vector(darts_))
    darts_.push_back({{dart.legs[0] + '\'', dart.legs[1] + '\''}, dart.is_slit});
  numbers_ *= 2;
  has_fold_ = false;
}

// Its longest such part, if any.
Polyline Draft::inside_of(const Polyline& line) const {
  if (line.empty()) return {};
  const Polyline outline = loop();
  std::vector<double> places{0, length_of(line)};
  for (const auto& [place, other] : intersections(line, outline)) places.push_back(place);
  std::ranges::sort(places);
  Polyline inside;
  for (std::size_t i = 1; i < places.size(); ++i) {
    const Flat middle = point_at(line, (places[i - 1] + places[i]) / 2);
    const bool is_inside = encloses(outline, middle) && nearest_on(outline, middle).distance > kOnFold;
    if (is_inside && places[i] - places[i - 1] > std::max(length_of(inside), 2 * kSnap))
      inside = part_of(line, places[i - 1], places[i]);
  }
  if (inside.empty()) return {};
  // On a fold, an end must meet its mirror image.
  for (Flat* end : {&inside.front(), &inside.back()}) {
    if (const Nearest near = nearest_on(outline, *end); near.distance < kSnap) *end = point_at(outline, near.place);
  }
  return inside;
}

std::vector<Polyline> Draft::lines(std::string_view name, const Field& user) const {
  std::vector<Polyline> found;
  for (const NamedLine& line : lines_) {
    if (line.name == name) found.push_back(inside_of(line.points));
  }
  if (found.empty()) {
    std::string names;
    for (const NamedLine& known : lines_) names += ", " + known.name;
    user.fail(fmt::format(R"({} has no edge or line "{}"; it has the edges 0 to {}{})", piece_->name, excerpt(name),
                          numbers_ - 1, names));
  }
  if (std::ranges::any_of(found, &Polyline::empty)) {
    user.fail(fmt::format("line {} does not run inside {}; check its points against the drawing", excerpt(name),
                          piece_->name));
  }
  return chained(found, kOnFold / 2);
}

// Returns the edge that starts at the nearest point of the outline; or their number, for the end of the last.
std::size_t Draft::split_at(Flat point) {
  const auto edge = std::ranges::min_element(
      edges_, {}, [&](const NamedLine& own) { return nearest_on(own.points, point).distance; });
  const auto index = static_cast<std::size_t>(edge - edges_.begin());
  const double length = length_of(edge->points);
  const double place = nearest_on(edge->points, point).place;
  if (place < kSnap) return index;
  if (place < length - kSnap) {
    NamedLine rest{edge->name, part_of(edge->points, place, length)};
    edge->points = part_of(edge->points, 0, place);
    edges_.insert(edge + 1, std::move(rest));
  }
  return index + 1;
}

// Returns what its legs' names start with.
std::string Draft::add_dart(bool is_slit) {
  std::string name = fmt::format("#{}", darts_.size());
  darts_.push_back({{name + 'a', name + 'b'}, is_slit});
  return name;
}

void Draft::cut_dart(const Field& field) {
  const std::string text = field.text();
  std::vector<Polyline> parts;
  for (const auto name : std::views::split(text, '+'))
    parts.push_back(lines(trimmed({name.begin(), name.end()}), field).front());
  parts = chained(parts, kSnap);
  if (parts.size() != 1) field.fail(R"(name one line, or lines that meet, as in "L0 + L1")");
  Polyline legs = parts.front();
  const Polyline outline = loop();
  const auto is_on_outline = [&](Flat end) { return nearest_on(outline, end).distance < kSnap; };
  const bool is_closed = norm(legs.back() - legs.front()) < kOnFold;
  const bool is_wedge = is_on_outline(legs.front()) && is_on_outline(legs.back()) && !is_closed;
  if (legs.size() < 3 || std::abs(signed_area(legs)) < kSnap * kSnap || is_closed == is_wedge) {
    field.fail("a dart is a V with both ends on the outline, or a closed diamond; draw it so");
  }
  if (signed_area(legs) > 0) std::ranges::reverse(legs);
  if (is_closed) {
    cut_hole(std::move(legs), /*is_dart=*/true);
  } else {
    cut_wedge(std::move(legs));
  }
}

// The legs run clockwise, and take the place of the outline between their ends.
void Draft::cut_wedge(Polyline legs) {
  split_at(legs.back());
  const std::size_t first = split_at(legs.front());
  const std::size_t last = split_at(legs.back());
  const auto start_of = [&](std::size_t edge) {
    return edge < edges_.size() ? edges_[edge].points.front() : edges_.back().points.back();
  };
  legs.front() = start_of(first);
  legs.back() = start_of(last);
  for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
    const bool is_between = first <= last ? edge >= first && edge < last : edge >= first || edge < last;
    if (is_between) edges_[edge].name.clear();
  }
  const std::size_t tip =
      std::clamp<std::size_t>(furthest_from(legs, between(legs.front(), legs.back(), 0.5)), 1, legs.size() - 2);
  const std::string name = add_dart(/*is_slit=*/false);
  const auto [in, out] = parted_at(legs, tip);
  edges_.insert(edges_.begin() + static_cast<std::ptrdiff_t>(first), {{name + 'a', in}, {name + 'b', out}});
  std::erase_if(edges_, [](const NamedLine& edge) { return edge.name.empty(); });
}

// A slit from the nearest edge keeps the outline one loop. It is closed again, and leaves no trace in the cloth.
void Draft::cut_hole(Polyline hole, bool is_dart) {
  if (signed_area(hole) > 0) std::ranges::reverse(hole);
  const auto reach = [&](Flat at) {
    const auto distance = [&](const NamedLine& edge) { return nearest_on(edge.points, at).distance; };
    return distance(std::ranges::min(edges_, {}, distance));
  };
  std::size_t first = std::ranges::min_element(hole, {}, reach) - hole.begin();
  if (is_dart) {
    const std::size_t tip = furthest_from(hole, hole[furthest_from(hole, hole.front())]);
    first =
        std::ranges::min({tip, furthest_from(hole, hole[tip])}, {}, [&](std::size_t end) { return reach(hole[end]); });
  }
  hole = started_at(hole, first % (hole.size() - 1));
  const std::size_t edge = split_at(hole.front());
  const Polyline slit{edge < edges_.size() ? edges_[edge].points.front() : edges_.back().points.back(), hole.front()};
  const std::string slit_name = add_dart(/*is_slit=*/true);
  const std::string name = is_dart ? add_dart(/*is_slit=*/false) : "#hole";
  const auto [in, out] = parted_at(hole, furthest_from(hole, hole.front()));
  edges_.insert(edges_.begin() + static_cast<std::ptrdiff_t>(edge),
                {{slit_name + 'a', slit}, {name + 'a', in}, {name + 'b', out}, {slit_name + 'b', reversed(slit)}});
}

}  // namespace sateen::cad
