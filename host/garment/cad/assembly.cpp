#include "host/garment/cad/assembly.h"

#include <fmt/core.h>

#include "host/garment/cad/seams.h"

namespace sateen::cad {
namespace {

constexpr double kTopOfWaist = 0.06;  // m, from the top of a chart

void check_sewn_once(const std::vector<Join>& joins) {
  struct Use {
    double low, high;
    const JoinSide* side;
  };
  std::map<std::pair<int, int>, std::vector<Use>> uses;
  for (const Join& join : joins) {
    for (const JoinSide& side : join.sides) {
      for (const Run& run : side.path) {
        const Use use{std::min(run.from, run.to), std::max(run.from, run.to), &side};
        std::vector<Use>& earlier = uses[{run.blank, run.track}];
        const auto clash = std::ranges::find_if(
            earlier, [&](const Use& other) { return other.low < use.high && use.low < other.high; });
        if (clash != earlier.end()) {
          join.entry.fail(fmt::format(
              R"("{}" is sewn already, as "{}"; list all the layers of a seam in one entry, and write ".left" or ".right" for one side)",
              side.name, clash->side->name));
        }
        earlier.push_back(use);
      }
    }
  }
}

std::string label_of(Region region) {
  if (region >= Region::kLeftLeg) return "leg";
  return region >= Region::kLeftArm ? "arm" : "body";
}

// Its own coordinates have the grain along y.
Panel panel_of(const Blank& blank) {
  const Flat warp = blank.grain.y < -1e-9 ? -1 * blank.grain : blank.grain;
  const Flat weft = -1 * left_of(warp);
  Panel panel{.name = blank.name,
              .label = label_of(blank.chart.region),
              .edges = {},
              .origin = {blank.offset.x, blank.offset.y, 0},
              .x_axis = {weft.x, weft.y, 0},
              .y_axis = {warp.x, warp.y, 0},
              .chart = blank.chart,
              .layer = blank.layer,
              .is_applied = blank.host >= 0,
              .is_fused = blank.is_fused};
  for (int index = 0; index < std::ssize(blank.tracks); ++index) {
    const Track& track = blank.tracks[index];
    std::vector<double> cuts(track.cuts.begin(), track.cuts.end());
    cuts.resize(std::max<std::size_t>(cuts.size(), 2));
    for (std::size_t i = 1; i < cuts.size(); ++i) {
      Polyline points = part_of(track.points, cuts[i - 1], cuts[i]);
      if (i == 1) points.front() = track.corners[0].value_or(points.front());
      if (i + 1 == cuts.size()) points.back() = track.corners[1].value_or(points.back());
      for (Flat& point : points) point = {dot(point, weft), dot(point, warp)};
      (index < blank.edges ? panel.edges : panel.lines).push_back({Curve::polyline(std::move(points)), ""});
    }
  }
  return panel;
}

// The panel's edges along a run, from its lower place on.
std::vector<StitchSide> sides_of(const Blanks& blanks, const Run& run) {
  const std::vector<Track>& tracks = blanks[run.blank].tracks;
  int edge = 0;
  for (int track = 0; track < run.track; ++track) edge += std::max(static_cast<int>(tracks[track].cuts.size()) - 1, 1);
  std::vector<StitchSide> sides;
  for (const double cut : tracks[run.track].cuts) {
    if (cut == std::min(run.from, run.to) || (cut > std::min(run.from, run.to) && cut < std::max(run.from, run.to)))
      sides.push_back({run.blank, edge});
    ++edge;
  }
  return sides;
}

PanelEdge& edge_at(Pattern& pattern, const StitchSide& side) {
  Panel& panel = pattern.panels[side.panel];
  const auto line = side.edge - std::ssize(panel.edges);
  return line < 0 ? panel.edges[side.edge] : panel.lines[line];
}

void treat(Pattern& pattern, const Blanks& blanks, const Treatment& treatment) {
  const Finish& given = treatment.finish;
  for (const Run& run : treatment.runs) {
    for (const StitchSide& side : sides_of(blanks, run)) {
      PanelEdge& edge = edge_at(pattern, side);
      if (!treatment.label.empty()) edge.label = treatment.label;
      if (given.angle) edge.finish.angle = given.angle;
      edge.finish.stiffening += given.stiffening;
      edge.finish.button += given.button;
      if (given.elastic_stiffness == 0) continue;
      edge.finish.elastic_stiffness = given.elastic_stiffness;
      edge.finish.elastic_length = given.elastic_length;
    }
  }
}

// The label has a dresser hold it up: the top of a waistband, or without one, of what hangs from the waist.
void label_waist(Pattern& pattern, const Blanks& blanks) {
  const bool has_band =
      std::ranges::any_of(blanks, [](const Blank& blank) { return blank.chart.region == Region::kWaist; });
  for (std::size_t index = 0; index < blanks.size(); ++index) {
    Panel& panel = pattern.panels[index];
    if (panel.is_applied || !(has_band ? blanks[index].chart.region == Region::kWaist : blanks[index].chart.from_waist))
      continue;
    for (PanelEdge& edge : panel.edges) {
      const Vec3d start = panel.placed(edge.curve.at(0));
      const Vec3d end = panel.placed(edge.curve.at(1));
      const bool is_top = start.x - end.x > 0.7 * edge.curve.length() &&
                          std::abs(std::max(start.y, end.y) - blanks[index].shift.y) < kTopOfWaist;
      if (is_top && edge.label.empty()) edge.label = "lower_interface";
    }
  }
}

}  // namespace

Pattern assemble(Blanks& blanks, const std::vector<Join>& joins, const std::vector<Button>& buttons,
                 const std::vector<Treatment>& treatments) {
  check_sewn_once(joins);
  std::ranges::for_each(blanks, cut_at_meetings);
  std::vector<std::vector<Path>> seams;
  seams.reserve(joins.size());
  for (const Join& join : joins) seams.push_back(match_sides(blanks, join));

  Pattern pattern;
  for (const Blank& blank : blanks) pattern.panels.push_back(panel_of(blank));
  const auto stitch = [&](const Run& a, const Run& b) {
    pattern.stitches.push_back(
        {{sides_of(blanks, a).front(), sides_of(blanks, b).front()}, (a.from < a.to) == (b.from < b.to)});
  };
  for (std::size_t index = 0; index < joins.size(); ++index) {
    const std::vector<Path>& sides = seams[index];
    for (std::size_t k = 1; k < sides.size(); ++k) {
      for (std::size_t run = 0; run < sides[0].size(); ++run) stitch(sides[0][run], sides[k][run]);
    }
    // Each side has its share of the stiffness, so that an open zip keeps its tapes.
    Finish finish = joins[index].finish;
    finish.stiffening /= 2;
    for (const JoinSide& side : joins[index].sides) {
      treat(pattern, blanks, {side.path, finish});
      finish.angle.reset();
    }
  }
  for (const Button& button : buttons) {
    for (std::size_t k = 1; k < button.points.size() && button.is_closed; ++k)
      stitch(button.points[0], button.points[k]);
    treat(pattern, blanks, {{button.points[0]}, {.button = button.diameter}});
  }
  for (const Treatment& treatment : treatments) treat(pattern, blanks, treatment);
  label_waist(pattern, blanks);
  return pattern;
}

}  // namespace sateen::cad
