#include "host/garment/cad/drawing.h"
#include "tests/fuzz/fuzz.h"

void sateen::fuzz::try_input(std::string_view bytes) {
  std::vector<std::string> warnings;
  const cad::Style style = cad::read_style(scratch_file("input.dxf", bytes), {.allowance = 5}, warnings);
  for (const cad::Piece& piece : style.pieces) {
    for (const cad::Polyline& edge : piece.edges) require(cad::length_of(edge) > 0, "edges have a length");
  }
  require(cad::draw_pieces(style).ends_with("</svg>\n"), "the drawing is whole");
}
