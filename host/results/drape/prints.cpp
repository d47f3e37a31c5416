#include "host/results/drape/prints.h"

#include <cmath>

#include "host/results/render/png.h"
#include "host/results/render/shading.h"

namespace sateen {
namespace {

constexpr int kPrintSide = 256;  // texels

// 1 within a stripe about each whole number. Centred so, a print is symmetric about the line u = 0 of its panel.
double stripe(double place, double width) { return std::abs(std::remainder(place, 1.0)) < width / 2 ? 1 : 0; }

// Where the warp and the weft are dyed alike, each shows half of the time.
double woven(double warp, double weft) { return (warp + weft) / 2; }

double sett(double place) {
  return std::max({stripe(place, 0.4) - stripe(place, 0.06), 0.6 * stripe(place - 0.5, 0.05), 0.0});
}

constexpr auto kPrints = std::to_array<Print>({
    {"gingham",
     0.025,
     {"#1f4e9c", "#f4f1ea"},
     [](double u, double v) { return woven(stripe(u, 0.5), stripe(v, 0.5)); }},
    {"stripes", 0.02, {"#3c6eb4", "#f4f1ea"}, [](double u, double) { return stripe(u, 0.375); }},
    {"hoops", 0.03, {"#14213d", "#f4f1ea"}, [](double, double v) { return stripe(v, 0.375); }},
    {"plaid", 0.1, {"#16181d", "#b3262b"}, [](double u, double v) { return woven(sett(u), sett(v)); }},
    {"dots",
     0.04,
     {"#f4f1ea", "#14213d"},
     [](double u, double v) {
       const auto dot_at = [&](double at) {
         return std::hypot(std::remainder(u - at, 1.0), std::remainder(v - at, 1.0));
       };
       return std::min(dot_at(0), dot_at(0.5)) < 0.14 ? 1.0 : 0.0;
     }},
    {"twill",
     0.012,
     {"#1d3357", "#6f87a8"},
     [](double u, double v) {
       constexpr int kThreads = 16;  // a warp thread goes over three of the weft and under one
       const int over = static_cast<int>(kThreads * u) + kThreads - static_cast<int>(kThreads * v);
       return over % 4 == 0 ? 0.0 : 1.0;
     }},
});

}  // namespace

std::span<const Print> prints() { return kPrints; }

std::shared_ptr<const render::Texture> texture_of(const Print& print, const render::Colour& figure,
                                                  const render::Colour& ground) {
  // Mixed as the eye judges tones, or a half tone would look far nearer to the paler yarn.
  const std::array from = render::srgb_bytes(ground);
  const std::array to = render::srgb_bytes(figure);
  render::Image image{.width = kPrintSide, .height = kPrintSide};
  for (int row = 0; row < kPrintSide; ++row) {
    for (int column = 0; column < kPrintSide; ++column) {
      const double share = print.figure((column + 0.5) / kPrintSide, 1 - (row + 0.5) / kPrintSide);
      for (int k = 0; k < 3; ++k) image.colour.push_back(std::lround(std::lerp(from[k], to[k], share)));
    }
  }
  return std::make_shared<const render::Texture>(render::encode_png(image), print.name);
}

}  // namespace sateen
