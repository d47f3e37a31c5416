// Says in a picture what its colours mean.
#pragma once

#include <array>
#include <string>

#include "host/results/render/render.h"

namespace sateen::render {

inline constexpr Colour kNoValue{0.3, 0.3, 0.3};

struct ColourScale {
  double low = 0;
  double high = 1;
  std::array<Colour, 5> ramp{};  // evenly spaced between them

  // That of the nearer end for a value beyond, and kNoValue for NaN.
  [[nodiscard]] Colour at(double value) const;
};

// Over the image's lower edge. Letters beyond ASCII become question marks.
void draw_legend(Image& image, const ColourScale& scale, const std::string& title,
                 const std::vector<std::string>& remarks);

}  // namespace sateen::render
