#include "host/engine/sensors/looks.h"

#include <array>

namespace sateen::sensing {
namespace {

// Red, blue, yellow, green and purple.
constexpr std::array<Vec3d, 5> kClothColours{
    {{0.82, 0.25, 0.22}, {0.22, 0.42, 0.78}, {0.92, 0.68, 0.18}, {0.16, 0.62, 0.55}, {0.56, 0.32, 0.64}}};
constexpr Vec3d kPlaneColour{0.8, 0.79, 0.77};
constexpr Vec3d kSolidColour{0.52, 0.56, 0.62};
constexpr Vec3d kLining{1, 0.94, 0.82};
constexpr Vec3d kLuma{0.3, 0.59, 0.11};

Vec3d colour_among(const std::vector<Vec3d>& chosen, int index, Shape shape) {
  if (index < std::ssize(chosen)) return chosen[index];
  return shape == Shape::kPlane ? kPlaneColour : kSolidColour;
}

}  // namespace

Vec3d Looks::cloth_front(int cloth) const {
  return cloth < std::ssize(cloths) ? cloths[cloth] : kClothColours[cloth % kClothColours.size()];
}

// Paler than the front, unless that is pale already.
Vec3d Looks::cloth_back(int cloth) const {
  const Vec3d front = cloth_front(cloth);
  return dot(front, kLuma) > 0.65 ? 0.68 * front : 0.55 * front + 0.45 * kLining;
}

Vec3d Looks::collider(int index, Shape shape) const { return colour_among(colliders, index, shape); }

Vec3d Looks::visual(int index, Shape shape) const { return colour_among(visuals, index, shape); }

Vec3d Looks::to_light(Axis up) const {
  return normalized(light.value_or(up == Axis::kY ? Vec3d{-0.45, 0.75, 0.5} : Vec3d{-0.45, -0.5, 0.75}));
}

}  // namespace sateen::sensing
