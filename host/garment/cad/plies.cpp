#include "host/garment/cad/plies.h"

namespace sateen::cad {
namespace {

constexpr double kFoldedBack = 120;  // degrees

void add_if_inside(Blanks& blanks, int blank, Flat point, Button& button) {
  if (!blanks[blank].holds(point)) return;
  button.points.push_back({blank, blanks[blank].add_point(point), 0, 0});
}

// `towards` is the side of the blank that the button's other layer is on: 1 for its outer face.
void pierce_fold(Blanks& blanks, const Run& at, const Treatment& fold, double towards, Button& button) {
  if (towards * fold.finish.angle.value_or(0) < kFoldedBack) return;
  for (const Run& run : fold.runs) {
    if (run.blank != at.blank || !is_line(blanks, run)) continue;
    const Flat point = blanks[at.blank].tracks[at.track].points.front();
    const Polyline& line = blanks[run.blank].tracks[run.track].points;
    const double place = nearest_on(line, point).place;
    if (place > 0 && place < length_of(line))
      add_if_inside(blanks, at.blank, 2 * point_at(line, place) - point, button);
  }
}

}  // namespace

void pierce_plies(Blanks& blanks, const std::vector<Treatment>& treatments, std::vector<Button>& buttons) {
  for (Button& button : buttons) {
    const std::array ends{button.points[0], button.points[1]};
    const bool is_one_stack =
        ends[0].blank != ends[1].blank && base_of(blanks, ends[0].blank) == base_of(blanks, ends[1].blank);
    for (int k = 0; k < 2 && button.is_closed; ++k) {
      const int towards = k == 0 ? -1 : 1;
      for (const Treatment& treatment : treatments) pierce_fold(blanks, ends[k], treatment, towards, button);
      for (int blank = 0; blank < std::ssize(blanks); ++blank) {
        const bool is_stacked = base_of(blanks, blank) == base_of(blanks, ends[k].blank) &&
                                towards * (blanks[blank].layer - blanks[ends[k].blank].layer) > 0;
        const bool is_between = !is_one_stack || (k == 0 && blanks[blank].layer > blanks[ends[1].blank].layer);
        if (is_stacked && is_between)
          add_if_inside(blanks, blank, point_at(blanks, {ends[k]}, 0) - blanks[blank].offset, button);
      }
    }
  }
}

}  // namespace sateen::cad
