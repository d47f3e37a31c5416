#include "host/garment/pattern/pattern.h"

#include "host/base/text_file.h"
#include "tests/fuzz/fuzz.h"

void sateen::fuzz::try_input(std::string_view bytes) {
  std::vector<std::string> warnings;
  const Pattern pattern = parse_pattern(decode_text(bytes, "input.json"), "input.json", warnings);
  for (const Panel& panel : pattern.panels) require(std::isfinite(norm(panel.placed({1, 1}))), "panels have a place");
  for (const Stitch& stitch : pattern.stitches) {
    for (const StitchSide& side : stitch.sides) {
      require(side.edge < std::ssize(pattern.panels.at(side.panel).edges), "stitched edges exist");
    }
  }
}
