#include "host/garment/cad/layout.h"

#include <fmt/core.h>

#include <numeric>

namespace sateen::cad {
namespace {

constexpr double kApart = 0.02;  // m, between neighbours
constexpr int kLapLayers = 20;   // more than lie on or under one piece
constexpr int kSeamSamples = 16;

// Of the seams between two blanks: points along each one's side, in its own coordinates.
using Contact = std::array<Polyline, 2>;

Contact contact_of(const Blanks& blanks, const std::set<const Join*>& joins, std::array<int, 2> pair) {
  Contact contact;
  for (const Join* join : joins) {
    Contact found;
    for (const JoinSide& side : join->sides) {
      for (int k = 0; k < 2 && !side.parts.empty(); ++k) {
        Path own = side.path;
        std::erase_if(own, [&](const Run& run) { return run.blank != pair[k]; });
        for (int i = 0; i <= kSeamSamples && !own.empty(); ++i) {
          found[k].push_back(point_at(blanks, own, 1.0 * i / kSeamSamples) - blanks[pair[k]].offset);
        }
      }
    }
    for (int k = 0; k < 2 && !found[0].empty() && !found[1].empty(); ++k)
      contact[k].insert(contact[k].end(), found[k].begin(), found[k].end());
  }
  return contact;
}

Flat mean_of(const Polyline& points) {
  return 1 / static_cast<double>(points.size()) * std::reduce(points.begin(), points.end());
}

// The sign of x on its side of the chart.
double side_of(const Blank& blank) {
  if (blank.hand == Hand::kNeither || blank.chart.region >= Region::kLeftArm) return 0;
  return (blank.hand == Hand::kLeft) == (blank.chart.region == Region::kFront) ? 1 : -1;
}

class Layout {
 public:
  Layout(Blanks& blanks, const std::vector<Join>& joins)
      : blanks_(blanks), joins_at_(blanks.size()), group_(blanks.size(), -1) {
    for (const Join& join : joins) {
      for (const JoinSide& side : join.sides) {
        for (const Run& run : side.path) joins_at_[run.blank].insert(&join);
      }
    }
    std::vector<int> order(blanks.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int blank) { return signed_area(blanks[blank].outline()); });
    for (const int blank : order) {
      if (blanks[blank].host < 0 && group_[blank] < 0) lay_group(blank);
    }
  }

  // Closed or open, the two layers start with their buttons on each other.
  void lap(const Button& button) {
    const std::array bases{base_of(blanks_, button.points[0].blank), base_of(blanks_, button.points[1].blank)};
    const Region region = blanks_[bases[0]].chart.region;
    if (region != blanks_[bases[1]].chart.region) return;
    const double apart = point_at(blanks_, {button.points[0]}, 0).x - point_at(blanks_, {button.points[1]}, 0).x;
    if (region > Region::kBack) {
      if (bases[0] != bases[1] || button.points[0].blank == button.points[1].blank)
        set_lap(region, std::copysign(1.0, apart));
    } else if (group_[bases[0]] != group_[bases[1]] && lapped_.insert(group_[bases[0]]).second) {
      move(group_[bases[0]], {-apart / 2, 0}, kLapLayers);
      move(group_[bases[1]], {apart / 2, 0}, 0);
      for (const Region ring : {Region::kNeck, Region::kWaist})
        set_lap(ring, blanks_[bases[0]].hand == Hand::kRight ? 1 : -1);
    }
  }

  void lay_on_host(int index, const Field& pieces) {
    Blank& blank = blanks_[index];
    const Contact contact = contact_of(blanks_, joins_at_[index], {blank.host, index});
    if (!blank.on_host && contact[0].empty()) {
      pieces.fail(fmt::format(R"({} shares no seam with {}; say where its middle lies on that, with "at")", blank.name,
                              blanks_[blank.host].name));
    }
    blank.offset = blanks_[blank.host].offset + blank.shift +
                   (blank.on_host ? *blank.on_host : mean_of(contact[0]) - mean_of(contact[1]));
    group_[index] = group_[blank.host];
  }

 private:
  void set_lap(Region region, double lap) {
    for (Blank& blank : blanks_) {
      if (blank.chart.region == region) blank.chart.lap = lap;
    }
  }

  void move(int group, Flat way, int layers) {
    for (std::size_t blank = 0; blank < blanks_.size(); ++blank) {
      if (group_[blank] != group) continue;
      blanks_[blank].offset = blanks_[blank].offset + way;
      blanks_[blank].layer += layers;
    }
  }

  // All that are sewn to each other in one chart, and not on opposite sides of it.
  void lay_group(int root) {
    std::vector<int> members{root};
    group_[root] = root;
    for (std::size_t next = 0; next < members.size(); ++next) {
      for (int blank = 0; blank < std::ssize(blanks_); ++blank) {
        if (group_[blank] >= 0 || !lay_beside(blank, members[next])) continue;
        group_[blank] = root;
        members.push_back(blank);
      }
    }
    std::vector<Polyline> boxes;
    for (const int member : members) {
      const auto [low, high] = blanks_[member].bounds();
      boxes.push_back({low + blanks_[member].offset, high + blanks_[member].offset});
    }
    const auto [low, high] = bounds_of(boxes);
    const double side = side_of(blanks_[root]);
    const auto middle = std::ranges::find_if(members, [&](int member) { return side_of(blanks_[member]) == 0; });
    const double x = middle == members.end() ? (side > 0 ? low.x : high.x) - side * kApart / 2
                                             : blanks_[*middle].middle + blanks_[*middle].offset.x;
    // A bodice then stands above its skirt.
    std::optional<double> waist;
    for (std::size_t k = 0; k < members.size(); ++k) {
      if (blanks_[members[k]].chart.from_waist) waist = std::max(waist.value_or(low.y), boxes[k][1].y);
    }
    move(root, {-x, -waist.value_or(high.y)}, 0);
    for (const int member : members) {
      blanks_[member].offset = blanks_[member].offset + blanks_[member].shift;
      blanks_[member].chart.from_waist = waist.has_value();
    }
  }

  bool lay_beside(int index, int neighbour) {
    Blank& blank = blanks_[index];
    const Blank& laid = blanks_[neighbour];
    if (blank.host >= 0 || blank.chart.region != laid.chart.region || side_of(blank) * side_of(laid) < 0) return false;
    const auto [theirs, own] = contact_of(blanks_, joins_at_[index], {neighbour, index});
    if (theirs.empty()) return false;
    // Its side runs counter-clockwise, so the neighbour's outside is to the right. Opposite seams cancel, as round a
    // sleeve of two pieces; the first then decides.
    Flat along;
    for (std::size_t first = 0; first < theirs.size(); first += kSeamSamples + 1)
      along = along + theirs[first + kSeamSamples] - theirs[first];
    const Flat first_seam = theirs[kSeamSamples] - theirs[0];
    const std::ptrdiff_t count =
        norm(along) < norm(first_seam) / 2 ? kSeamSamples + 1 : std::min(std::ssize(theirs), std::ssize(own));
    if (count == kSeamSamples + 1) along = first_seam;
    const Flat out = -1 / std::max(norm(along), 1e-9) * left_of(along);
    const Polyline near(theirs.begin(), theirs.begin() + count);
    const Polyline far(own.begin(), own.begin() + count);
    const auto height = [&](Flat point) { return dot(out, point); };
    const Flat way = mean_of(near) - mean_of(far);
    const double overlap = height(std::ranges::max(near, {}, height)) - height(way + std::ranges::min(far, {}, height));
    blank.offset = laid.offset + way + (overlap + kApart) * out;
    if (side_of(blank) == 0 && side_of(laid) != 0)
      blank.offset.x =
          laid.offset.x + laid.bounds()[side_of(laid) > 0 ? 0 : 1].x - side_of(laid) * kApart / 2 - blank.middle;
    return true;
  }

  Blanks& blanks_;
  std::vector<std::set<const Join*>> joins_at_;  // of each blank
  std::vector<int> group_;                       // of each blank: the largest that it is laid with
  std::set<int> lapped_;
};

}  // namespace

void lay_out(Blanks& blanks, const std::vector<Join>& joins, const std::vector<Button>& buttons, const Field& pieces) {
  Layout layout(blanks, joins);
  for (int blank = 0; blank < std::ssize(blanks); ++blank) {
    if (blanks[blank].host < 0) continue;
    blanks[blank].chart = blanks[blanks[blank].host].chart;
    layout.lay_on_host(blank, pieces);
  }
  for (const Button& button : buttons) layout.lap(button);
}

}  // namespace sateen::cad
