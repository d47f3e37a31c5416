#include "host/garment/cad/drawing.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "host/base/words.h"
#include "host/garment/cad/sewing_file.h"

namespace sateen::cad {
namespace {

// In pixels.
constexpr double kCell = 560;
constexpr double kMargin = 60;
constexpr double kTable = 90;  // under each piece
constexpr double kLabelOffset = 13;
constexpr int kColumns = 3;
constexpr std::size_t kLengthsInRow = 7;
constexpr std::array kEdgeColours{"#0b5cad", "#c2410c", "#15803d"};

// A round number, that parts a length in 4 to 10.
double grid_step(double length) {
  const double decade = std::pow(10, std::floor(std::log10(length)));
  const double leading = length / decade;
  if (leading < 2) return decade / 5;
  return leading < 5 ? decade / 2 : decade;
}

std::string xml_text(std::string_view words) {
  std::string text;
  for (const char letter : words)
    text += std::string_view("<>&").find(letter) == std::string_view::npos ? std::string(1, letter)
                                                                           : fmt::format("&#{};", int{letter});
  return text;
}

// One piece, at a scale of its own.
class Sketch {
 public:
  Sketch(const Piece& piece, double unit)
      : piece_(piece),
        unit_(unit),
        size_(bounds_of(piece.edges)[1]),
        scale_((kCell - 2 * kMargin) / std::max(size_.x, size_.y)) {
    write({kCell / 2, 22}, piece.name, "#000", 17);
    draw_grid();
    draw(piece.cutting_line, "#aaa", 1);
    for (const Polyline& cutout : piece.cutouts) draw(cutout, "#000", 1.5);
    if (piece.grain)
      draw({0.5 * size_ - 30 / scale_ * *piece.grain, 0.5 * size_ + 30 / scale_ * *piece.grain}, "#888", 3);
    for (std::size_t k = 0; k < piece.lines.size(); ++k) {
      draw(piece.lines[k], "#7e22ce", 1);
      dot_at(piece.lines[k].front(), "#7e22ce", 2);
      write(pixel(point_at(piece.lines[k], 0.4 * length_of(piece.lines[k]))) + Flat{kLabelOffset, -7},
            fmt::format("L{}", k), "#7e22ce");
    }
    for (std::size_t k = 0; k < piece.drill_holes.size(); ++k) {
      dot_at(piece.drill_holes[k], "#7e22ce", 2.5);
      write(pixel(piece.drill_holes[k]) + Flat{kLabelOffset + 2, 0}, fmt::format("P{}", k), "#7e22ce");
    }
    for (std::size_t k = 0; k < piece.edges.size(); ++k) draw_edge(k);
    for (const Flat notch : piece.notches) dot_at(notch, "#000", 4);
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  [[nodiscard]] Flat pixel(Flat point) const {
    return {kCell / 2 + scale_ * (point.x - size_.x / 2), kCell / 2 - scale_ * (point.y - size_.y / 2)};
  }

  void draw(const Polyline& line, const char* colour, double width) {
    text_ += R"(<polyline fill="none" points=")";
    for (const Flat point : line) text_ += fmt::format("{:.1f},{:.1f} ", pixel(point).x, pixel(point).y);
    text_ += fmt::format("\" stroke=\"{}\" stroke-width=\"{}\"/>\n", colour, width);
  }

  void dot_at(Flat point, const char* colour, double radius) {
    text_ += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" fill=\"{}\"/>\n", pixel(point).x, pixel(point).y,
                         radius, colour);
  }

  void write(Flat at, std::string_view words, const char* colour, int size = 13) {
    text_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" fill=\"{}\" font-size=\"{}\">{}</text>\n", at.x,
                         at.y + size / 3.0, colour, size, xml_text(printable(words)));
  }

  void draw_grid() {
    const double step = unit_ * grid_step(std::max(size_.x, size_.y) / unit_);
    for (int k = 0; k * step <= size_.x; ++k) {
      draw({{k * step, 0}, {k * step, size_.y}}, "#e5e5e5", 1);
      write(pixel({k * step, 0}) + Flat{0, 36}, fmt::format("{:g}", k * step / unit_), "#888", 11);
    }
    for (int k = 0; k * step <= size_.y; ++k) {
      draw({{0, k * step}, {size_.x, k * step}}, "#e5e5e5", 1);
      write(pixel({0, k * step}) + Flat{-42, 0}, fmt::format("{:g}", k * step / unit_), "#888", 11);
    }
  }

  // Its number stands outside, unless that is in the piece again, as beside a dart.
  void draw_edge(std::size_t k) {
    const Polyline& edge = piece_.edges[k];
    const char* const colour = kEdgeColours[k > 0 && k + 1 == piece_.edges.size() && k % 3 == 0 ? 1 : k % 3];
    const double length = length_of(edge);
    const Flat along = point_at(edge, 0.55 * length) - point_at(edge, 0.45 * length);
    const Flat out = -kLabelOffset / (scale_ * norm(along)) * left_of(along);
    const Flat middle = point_at(edge, length / 2);
    const Polyline loop = loop_of(piece_.edges);
    const bool is_cramped = encloses(loop, middle + 1.5 * out);
    draw(edge, colour, 2);
    dot_at(edge.front(), colour, 3);
    write(pixel(is_cramped ? middle - out : middle + out), std::to_string(k), colour, 15);
    const std::size_t row = k / kLengthsInRow;
    write({kMargin + static_cast<double>(k % kLengthsInRow) * 74, kCell + 16 * static_cast<double>(row)},
          fmt::format("{}: {:.4g}", k, length / unit_), colour, 12);
  }

  const Piece& piece_;
  double unit_;
  Flat size_;
  double scale_;  // pixels a metre
  std::string text_;
};

std::string key_for(const std::string& name, std::set<std::string>& taken) {
  std::string stem = lower_case(name);
  std::ranges::replace_if(
      stem, [](char letter) { return std::string_view(".:+[~ =").find(letter) != std::string_view::npos; }, '_');
  std::string key = stem;
  for (int count = 2; !taken.insert(key).second; ++count) key = fmt::format("{}_{}", stem, count);
  return key;
}

std::string quoted(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string draw_pieces(const Style& style) {
  const int count = static_cast<int>(style.pieces.size());
  const int rows = (count + kColumns - 1) / kColumns;
  std::string text = "<!-- The pieces of a pattern, as Sateen numbers them. -->\n";
  text += fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" text-anchor="middle">)"
      "\n<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n",
      std::min(count, kColumns) * kCell, rows * (kCell + kTable));
  for (int k = 0; k < count; ++k) {
    const int row = k / kColumns;
    text += fmt::format("<g transform=\"translate({},{})\">\n{}</g>\n", k % kColumns * kCell, row * (kCell + kTable),
                        Sketch(style.pieces[k], kUnitLengths[style.unit]).text());
  }
  return text + "</svg>\n";
}

// A line for each piece, as a person would write it.
std::string sewing_skeleton(const Style& style, const std::string& dxf, double allowance) {
  std::string text = fmt::format("{{\n  \"version\": {},\n  \"dxf\": {},\n  \"units\": \"{}\",\n", kSewingFileVersion,
                                 cad::quoted(dxf), kUnitNames[style.unit]);
  if (!style.sizes.empty()) text += fmt::format("  \"size\": {},\n", cad::quoted(style.size));
  const bool lacks_sewing_line =
      std::ranges::any_of(style.pieces, [](const Piece& piece) { return piece.cutting_line.empty(); });
  if (allowance > 0 || lacks_sewing_line) text += fmt::format("  \"allowance\": {},\n", allowance);
  std::set<std::string> keys;
  std::vector<std::string> lines;
  for (const Piece& piece : style.pieces) {
    std::string line = fmt::format(R"(    {}: {{ "piece": {}, "place": null)", cad::quoted(key_for(piece.name, keys)),
                                   cad::quoted(piece.name));
    if (piece.fold) {
      line += fmt::format(R"(, "fold": {})", *piece.fold);
    } else if (piece.is_pair) {
      line += R"(, "pair": true, "side": "left")";
    }
    lines.push_back(line + " }");
  }
  return text + fmt::format("  \"pieces\": {{\n{}\n  }},\n  \"seams\": []\n}}\n", fmt::join(lines, ",\n"));
}

}  // namespace sateen::cad
