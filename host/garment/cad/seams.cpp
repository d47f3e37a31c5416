#include "host/garment/cad/seams.h"

#include <fmt/core.h>

#include <numeric>
#include <ranges>
#include <tuple>

namespace sateen::cad {
namespace {

// A sleeve's cap is eased in by up to a tenth.
constexpr double kMostEase = 0.15;
constexpr double kAlwaysEased = 0.006;  // m
// Corners and notches of two sides belong together if they are within this share of the seam, or this length.
constexpr double kMatchShare = 0.03;
constexpr double kMatchLength = 0.01;  // m

// The ends of runs, and which of them sewing has joined.
class SewnEnds {
 public:
  explicit SewnEnds(const Blanks& blanks) : blanks_(blanks) {}

  void join(const Path& first, const Path& second) {
    for (const bool at_end : {false, true}) {
      const Key a = root(first, at_end);
      const Key b = root(second, !at_end);
      if (a != b) parents_[a] = b;
    }
  }

  [[nodiscard]] int joints(const std::vector<Path>& parts) const {
    int count = 0;
    for (std::size_t i = 1; i < parts.size(); ++i)
      count += static_cast<int>(root(parts[i - 1], true) == root(parts[i], false));
    return count;
  }

 private:
  using Key = std::tuple<int, long, long>;

  [[nodiscard]] Key root(const Path& path, bool at_end) const {
    const Flat point = 1e4 * point_at(blanks_, path, at_end ? 1 : 0);
    Key key{(at_end ? path.back() : path.front()).blank, std::lround(point.x + 0.123), std::lround(point.y + 0.123)};
    while (parents_.contains(key)) key = parents_.at(key);
    return key;
  }

  const Blanks& blanks_;
  std::map<Key, Key> parents_;
};

// A ring of two parts, such as an armhole, is joined in either order. It then starts at its lower seam.
void order_parts(const Blanks& blanks, const SewnEnds& ends, JoinSide& side) {
  const std::vector<Path> backwards(side.parts.rbegin(), side.parts.rend());
  const auto merit = [&](const std::vector<Path>& parts) {
    const int joints = ends.joints(parts);
    const double depth = blanks[parts[0][0].blank].bounds()[1].y - point_at(blanks, parts[0], 0).y;
    return std::pair(joints, joints > 0 ? depth : 0);
  };
  for (const Path& part : merit(backwards) > merit(side.parts) ? backwards : side.parts)
    std::ranges::copy(part, std::back_inserter(side.path));
}

// On the blank that the side names, under or over the first side.
Path topstitched(Blanks& blanks, const Join& join, const JoinSide& side) {
  const int index = side.path.front().blank;
  Blank& blank = blanks[index];
  const Polyline outline = blank.outline();
  Path path;
  for (const Run& run : join.sides.front().path) {
    Polyline points =
        part_of(blanks[run.blank].tracks[run.track].points, std::min(run.from, run.to), std::max(run.from, run.to));
    for (Flat& point : points) point = point + blanks[run.blank].offset - blank.offset;
    const auto is_over = [&](Flat point) {
      return encloses(outline, point) || nearest_on(outline, point).distance < kSnap;
    };
    const bool is_stacked = run.blank != index && blanks[run.blank].chart.region == blank.chart.region;
    if (!is_stacked || !std::ranges::all_of(points, is_over) || !blank.holds(point_at(points, run.length() / 2))) {
      join.entry.fail(fmt::format(
          R"("{}" does not lie inside {}; put it "on" that piece with "at", or name the edge that it is sewn to)",
          join.sides.front().name, blank.name));
    }
    blank.tracks.emplace_back(run.from < run.to ? points : reversed(points));
    path.push_back({index, static_cast<int>(blank.tracks.size()) - 1, 0, *blank.tracks.back().cuts.rbegin()});
  }
  return path;
}

bool are_stacked(const Blanks& blanks, const Run& a, const Run& b) {
  return a.blank != b.blank && base_of(blanks, a.blank) == base_of(blanks, b.blank);
}

// Sides that lie side by side run against each other, and so do the layers of a pleat in turn. Edges that lie on each
// other run alike, and for a line the chart shows which end is which. `earlier` says it of the sides before.
bool runs_back(const Blanks& blanks, const Join& join, const std::vector<bool>& earlier) {
  const Path& path = join.sides[earlier.size()].path;
  const auto way = [&](const Path& own) { return point_at(blanks, own, 0.75) - point_at(blanks, own, 0.25); };
  for (std::size_t k = 0; k < earlier.size(); ++k) {
    const Path& other = join.sides[k].path;
    if (is_line(blanks, other[0]) || is_line(blanks, path[0])) {
      if (blanks[other[0].blank].chart.region == blanks[path[0].blank].chart.region)
        return dot(way(other), way(path)) < 0;
    } else if (std::ranges::any_of(other, [&](const Run& run) { return are_stacked(blanks, run, path[0]); })) {
      return earlier[k];
    }
  }
  return !earlier.back();
}

// The first two blanks make the hinge.
void press_if_stacked(const Blanks& blanks, Join& join) {
  std::vector<Run> runs;
  runs.reserve(join.sides.size());
  for (const JoinSide& side : join.sides) runs.push_back(side.path.front());
  std::ranges::sort(runs, {}, &Run::blank);
  if (join.finish.angle || !are_stacked(blanks, runs[0], runs[1]) || is_line(blanks, runs[0])) return;
  join.finish.angle = blanks[runs[1].blank].layer > blanks[runs[0].blank].layer ? kFoldedFlat : -kFoldedFlat;
}

void check_lengths(const Join& join, double unit) {
  const auto length = [](const JoinSide& side) { return length_of(side.path); };
  const auto [shortest, longest] = std::ranges::minmax(join.sides, {}, length);
  if (join.is_gathered || length(longest) - length(shortest) < std::max(kAlwaysEased, kMostEase * length(shortest)))
    return;
  join.entry.fail(fmt::format(
      R"("{}" is {:.4g} long and "{}" is {:.4g}, so they cannot match; check their numbers against the drawing, or add "gather": true)",
      longest.name, length(longest) / unit, shortest.name, length(shortest) / unit));
}

Path split_at_cuts(const Blanks& blanks, const Path& path) {
  Path result;
  for (const Run& run : path) {
    const std::set<double>& cuts = blanks[run.blank].tracks[run.track].cuts;
    std::vector<double> places(cuts.lower_bound(std::min(run.from, run.to)),
                               cuts.upper_bound(std::max(run.from, run.to)));
    if (run.from > run.to) std::ranges::reverse(places);
    for (std::size_t i = 1; i < places.size(); ++i) result.push_back({run.blank, run.track, places[i - 1], places[i]});
  }
  return result;
}

// A place along a seam, with the distance to it along each side that has a cut there.
struct Station {
  double share = 0;
  std::map<std::size_t, double> distances;
};

std::vector<Station> stations_of(const std::vector<Path>& sides) {
  std::vector<Station> stations{{0, {}}, {1, {}}};
  for (std::size_t k = 0; k < sides.size(); ++k) {
    const double length = length_of(sides[k]);
    stations[0].distances[k] = 0;
    stations[1].distances[k] = length;
    double passed = 0;
    for (const Run& run : std::span(sides[k]).first(sides[k].size() - 1)) {
      passed += run.length();
      stations.push_back({passed / length, {{k, passed}}});
    }
  }
  std::ranges::stable_sort(stations, {}, &Station::share);
  return stations;
}

// The nearest first.
void merge_stations(std::vector<Station>& stations, double within) {
  const auto gap_before = [&](std::size_t i) {
    const auto is_shared = [&](const auto& entry) { return stations[i].distances.contains(entry.first); };
    return std::ranges::any_of(stations[i - 1].distances, is_shared) ? 2 : stations[i].share - stations[i - 1].share;
  };
  while (true) {
    const std::size_t i = std::ranges::min(std::views::iota(std::size_t{1}, stations.size()), {}, gap_before);
    if (gap_before(i) > std::min(within, 1.0)) return;
    stations[i - 1].share = (stations[i - 1].share + stations[i].share) / 2;
    stations[i - 1].distances.merge(stations[i].distances);
    stations.erase(stations.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

void cut_at_stations(Blanks& blanks, const Path& path, std::size_t k, const std::vector<Station>& stations) {
  const auto has_own = [&](const Station& station) { return station.distances.contains(k); };
  auto before = stations.begin();
  for (auto station = before; station != stations.end(); ++station) {
    if (has_own(*station)) {
      before = station;
      continue;
    }
    const auto after = std::find_if(station, stations.end(), has_own);
    const double share = (station->share - before->share) / (after->share - before->share);
    const Path rest = part_of(path, std::lerp(before->distances.at(k), after->distances.at(k), share), length_of(path));
    if (!rest.empty()) blanks[rest[0].blank].tracks[rest[0].track].cut(rest[0].from, 0);
  }
}

}  // namespace

void order_sides(const Blanks& blanks, std::vector<Join>& joins) {
  std::vector<Join*> simple_first;
  simple_first.reserve(joins.size());
  for (Join& join : joins) simple_first.push_back(&join);
  std::ranges::stable_partition(simple_first, [](const Join* join) {
    return std::ranges::all_of(join->sides, [](const JoinSide& side) { return side.parts.size() < 2; });
  });
  SewnEnds ends(blanks);
  for (Join* join : simple_first) {
    for (JoinSide& side : join->sides) {
      if (!side.parts.empty()) order_parts(blanks, ends, side);
    }
    const Path& first = join->sides[0].path;
    for (const JoinSide& side : std::span(join->sides).subspan(1)) {
      if (side.parts.empty() || is_line(blanks, side.path[0]) || is_line(blanks, first[0])) continue;
      ends.join(first,
                are_stacked(blanks, first[0], side.path[0]) == side.is_flipped ? side.path : reversed(side.path));
    }
  }
}

void align_sides(Blanks& blanks, std::vector<Join>& joins, double unit) {
  for (Join& join : joins) {
    std::vector<bool> turned{false};
    for (JoinSide& side : std::span(join.sides).subspan(1)) {
      if (side.parts.empty()) side.path = topstitched(blanks, join, side);
      const bool is_flipped = side.is_flipped != join.sides[0].is_flipped;
      turned.push_back(!side.parts.empty() && runs_back(blanks, join, turned) != is_flipped);
      if (turned.back()) side.path = reversed(side.path);
    }
    check_lengths(join, unit);
    press_if_stacked(blanks, join);
  }
}

void cut_at_meetings(Blank& blank) {
  for (int line = blank.edges; line < std::ssize(blank.tracks); ++line) {
    Track& own = blank.tracks[line];
    for (int other = 0; other < line && own.cuts.size() > 1; ++other) {
      Track& met = blank.tracks[other];
      if (other >= blank.edges) {
        for (const auto& [here, there] : intersections(own.points, met.points)) {
          own.cut(here, 1e-6);
          met.cut(there, 1e-6);
        }
        continue;
      }
      for (Flat* end : {&own.points.front(), &own.points.back()}) {
        const Nearest near = nearest_on(met.points, *end);
        if (near.distance < kSnap)
          own.corners[end == &own.points.back() ? 1 : 0] = point_at(met.points, met.cut(near.place, kSnap));
      }
    }
  }
}

std::vector<Path> match_sides(Blanks& blanks, const Join& join) {
  const Path& first = join.sides[0].path;
  const bool starts_low = point_at(blanks, first, 0).y < point_at(blanks, first, 1).y;
  std::vector<Path> sides;
  for (const JoinSide& side : join.sides) {
    Path path = join.closed == 1
                    ? side.path
                    : part_of(starts_low ? side.path : reversed(side.path), 0, join.closed * length_of(side.path));
    if (length_of(path) < 2 * kSnap && join.closed < 1) return {};
    path.back().to =
        blanks[path.back().blank].tracks[path.back().track].cut(path.back().to, join.closed == 1 ? 0 : kSnap);
    sides.push_back(split_at_cuts(blanks, path));
  }
  std::vector<Station> stations = stations_of(sides);
  merge_stations(stations, std::max(kMatchShare, kMatchLength / length_of(sides[0])));
  for (std::size_t k = 0; k < sides.size(); ++k) {
    cut_at_stations(blanks, sides[k], k, stations);
    sides[k] = split_at_cuts(blanks, sides[k]);
    if (sides[k].size() != stations.size() - 1) {
      join.entry.fail(
          fmt::format(R"("{}" overlaps another side of this seam; name each stretch once)", join.sides[k].name));
    }
  }
  return sides;
}

}  // namespace sateen::cad
