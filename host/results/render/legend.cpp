#include "host/results/render/legend.h"

#include <fmt/core.h>
#include <stb_easy_font.h>

#include <algorithm>
#include <cmath>

#include "host/results/render/shading.h"

namespace sateen::render {
namespace {

constexpr Colour kPaper{0.95, 0.94, 0.91};
constexpr Colour kInk{0.02, 0.02, 0.02};
// In dots of the font.
constexpr int kLine = 11;
constexpr int kMargin = 4;
constexpr int kBarLength = 190;
constexpr int kBarHeight = 7;
constexpr int kDotsAcross = 360;  // at least, in the image's shorter side

std::string in_ascii(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return text;
}

int width_of(const std::string& text) { return stb_easy_font_width(in_ascii(text).data()); }

// A box at the middle of an image's lower edge. Places are in dots from its upper left corner.
class Placard {
 public:
  Placard(Image& image, int width, int height)
      : image_(image),
        dot_(std::max(1, std::min(image.width, image.height) / kDotsAcross)),
        left_(std::max(0, image.width - dot_ * width) / 2),
        top_(image.height - dot_ * height) {
    fill(0, 0, width, height, kPaper);
  }

  void fill(double left, double top, double right, double bottom, const Colour& colour) {
    const auto pixel = [&](int origin, double dots, int size) {
      return std::clamp(origin + static_cast<int>(std::lround(dot_ * dots)), 0, size);
    };
    const std::array bytes = srgb_bytes(colour);
    for (int y = pixel(top_, top, image_.height); y < pixel(top_, bottom, image_.height); ++y) {
      for (int x = pixel(left_, left, image_.width); x < pixel(left_, right, image_.width); ++x) {
        std::ranges::copy(bytes, &image_.colour[3 * (static_cast<std::size_t>(y) * image_.width + x)]);
      }
    }
  }

  void write(int middle, int top, const std::string& text) {
    struct Corner {
      float x, y, z, colour;
    };
    constexpr int kMostStrokes = 16;  // of a letter
    std::vector<std::array<Corner, 4>> strokes(kMostStrokes * text.size());
    const int left = middle - width_of(text) / 2;
    strokes.resize(stb_easy_font_print(static_cast<float>(left), static_cast<float>(top), in_ascii(text).data(),
                                       nullptr, strokes.data(), static_cast<int>(std::span(strokes).size_bytes())));
    for (const auto& stroke : strokes) fill(stroke[0].x, stroke[0].y, stroke[2].x, stroke[2].y, kInk);
  }

 private:
  Image& image_;
  int dot_;  // pixels
  int left_;
  int top_;
};

}  // namespace

Colour ColourScale::at(double value) const {
  if (std::isnan(value)) return kNoValue;
  const double place = std::clamp((value - low) / (high - low), 0.0, 1.0) * static_cast<double>(ramp.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), ramp.size() - 2);
  return mix(ramp[below], ramp[below + 1], place - static_cast<double>(below));
}

void draw_legend(Image& image, const ColourScale& scale, const std::string& title,
                 const std::vector<std::string>& remarks) {
  int width = kBarLength + 8 * kMargin;
  for (const std::string& remark : remarks) width = std::max(width, width_of(remark) + 2 * kMargin);
  Placard placard(image, width, 2 * kMargin + kBarHeight + kLine * static_cast<int>(2 + remarks.size()));
  placard.write(width / 2, kMargin, title);
  const int left = (width - kBarLength) / 2;
  int top = kMargin + kLine;
  for (int dot = 0; dot < kBarLength; ++dot) {
    const Colour colour = scale.at(std::lerp(scale.low, scale.high, (dot + 0.5) / kBarLength));
    placard.fill(left + dot, top, left + dot + 1, top + kBarHeight, colour);
  }
  top += kBarHeight;
  const int ticks = static_cast<int>(scale.ramp.size());
  for (int tick = 0; tick < ticks; ++tick) {
    const int x = left + tick * (kBarLength - 1) / (ticks - 1);
    placard.fill(x, top, x + 1, top + 2, kInk);
    placard.write(x, top + 3, fmt::format("{:g}", std::lerp(scale.low, scale.high, tick / (ticks - 1.0))));
  }
  for (const std::string& remark : remarks) placard.write(width / 2, (top += kLine) + 3, remark);
}

}  // namespace sateen::render
