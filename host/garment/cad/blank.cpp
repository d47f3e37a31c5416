#include "host/garment/cad/blank.h"

namespace sateen::cad {

double length_of(const Path& path) {
  double length = 0;
  for (const Run& run : path) length += run.length();
  return length;
}

Path reversed(Path path) {
  std::ranges::reverse(path);
  for (Run& run : path) std::swap(run.from, run.to);
  return path;
}

Path part_of(const Path& path, double from, double to) {
  constexpr double kCrumb = 1e-7;  // m
  Path part;
  for (const Run& run : path) {
    const auto place = [&](double along) {
      return std::lerp(run.from, run.to, std::clamp(along / run.length(), 0.0, 1.0));
    };
    if (from < run.length() - kCrumb && to > kCrumb) part.push_back({run.blank, run.track, place(from), place(to)});
    from -= run.length();
    to -= run.length();
  }
  return part;
}

double Track::cut(double place, double slack) {
  const double nearest = std::ranges::min(cuts, {}, [&](double known) { return std::abs(known - place); });
  return std::abs(nearest - place) <= slack ? nearest : *cuts.insert(place).first;
}

Polyline Blank::outline() const {
  Polyline loop{tracks.front().points.front()};
  for (int edge = 0; edge < edges; ++edge)
    loop.insert(loop.end(), tracks[edge].points.begin() + 1, tracks[edge].points.end());
  return loop;
}

std::array<Flat, 2> Blank::bounds() const { return bounds_of(std::array{outline()}); }

bool Blank::holds(Flat point) const {
  const Polyline loop = outline();
  return encloses(loop, point) && nearest_on(loop, point).distance > kSnap;
}

int Blank::add_point(Flat point) {
  tracks.emplace_back(Polyline{point, point});
  return static_cast<int>(tracks.size()) - 1;
}

int base_of(const Blanks& blanks, int blank) {
  while (blanks[blank].host >= 0) blank = blanks[blank].host;
  return blank;
}

bool is_line(const Blanks& blanks, const Run& run) { return run.track >= blanks[run.blank].edges; }

Flat point_at(const Blanks& blanks, const Path& path, double share) {
  const double length = length_of(path);
  const Path rest = part_of(path, share * length, length);
  const Run& run = rest.empty() ? path.back() : rest.front();
  return blanks[run.blank].offset +
         point_at(blanks[run.blank].tracks[run.track].points, rest.empty() ? run.to : run.from);
}

}  // namespace sateen::cad
