#include "host/garment/pattern/mannequin.h"

#include <algorithm>
#include <cmath>

#include "host/garment/pattern/level_set.h"

namespace sateen {
namespace {

constexpr double kCell = 0.022;  // m

struct Ball {
  Vec3d centre;
  double radius;
};

// A tapered capsule. Lengths are in metres.
struct Limb {
  Ball from;
  Ball to;
  double depth;  // front to back, as a share of the width
  double blend;  // how far the fillet reaches where it joins the limbs before it
};

// The middle and the left half. The arm is 45 degrees below level.
constexpr auto kLimbs = std::to_array<Limb>({
    {{{0, 1.09, 0}, 0.122}, {{0, 1.28, 0.005}, 0.148}, 0.72, 0.02},            // waist to chest
    {{{0, 1.03, 0}, 0.122}, {{0, 0.94, -0.01}, 0.146}, 0.73, 0.02},            // belly
    {{{0.06, 1.28, 0.05}, 0.06}, {{0.065, 1.27, 0.06}, 0.06}, 1, 0.04},        // bust
    {{{0, 1.40, -0.015}, 0.06}, {{0.16, 1.365, -0.01}, 0.05}, 1.05, 0.04},     // shoulder
    {{{0, 1.42, -0.015}, 0.052}, {{0, 1.55, -0.005}, 0.046}, 1, 0.03},         // neck
    {{{0, 1.56, 0.025}, 0.055}, {{0, 1.642, 0.005}, 0.078}, 1.2, 0.02},        // head
    {{{0.175, 1.355, -0.01}, 0.047}, {{0.37, 1.16, -0.01}, 0.037}, 1, 0.02},   // upper arm
    {{{0.385, 1.145, -0.01}, 0.037}, {{0.54, 0.99, 0}, 0.027}, 1, 0.01},       // forearm
    {{{0.57, 0.96, 0}, 0.029}, {{0.63, 0.90, 0}, 0.025}, 1.4, 0.02},           // hand
    {{{0.085, 0.91, -0.01}, 0.085}, {{0.135, 0.50, 0}, 0.052}, 1.05, 0.05},    // thigh
    {{{0.137, 0.47, 0}, 0.049}, {{0.147, 0.35, -0.012}, 0.053}, 1, 0.01},      // knee
    {{{0.149, 0.33, -0.012}, 0.051}, {{0.17, 0.08, -0.015}, 0.032}, 1, 0.01},  // shin
    {{{0.17, 0.036, -0.025}, 0.038}, {{0.19, 0.028, 0.13}, 0.03}, 1, 0.03},    // foot
});

// Close to the signed distance near the surface.
double distance_to(const Limb& limb, const Vec3d& point) {
  const auto rounded = [&](const Vec3d& v) { return Vec3d{v.x, v.y, v.z / limb.depth}; };
  const Vec3d axis = rounded(limb.to.centre - limb.from.centre);
  const Vec3d offset = rounded(point - limb.from.centre);
  const double along = std::clamp(dot(offset, axis) / dot(axis, axis), 0.0, 1.0);
  return norm(offset - along * axis) - std::lerp(limb.from.radius, limb.to.radius, along);
}

double smooth_union(double a, double b, double blend) {
  const double overlap = std::max(0.0, blend - std::abs(a - b));
  return std::min(a, b) - overlap * overlap / (4 * blend);
}

double distance_to_figure(const Vec3d& point) {
  // A rounded |x| leaves no crease down the middle.
  const Vec3d left{std::sqrt(point.x * point.x + 1e-4), point.y, point.z};
  double distance = 1;
  for (const Limb& limb : kLimbs) distance = smooth_union(distance, distance_to(limb, left), limb.blend);
  return distance;
}

}  // namespace

Mesh mannequin() {
  const Vec3d reach{32 * kCell, 1.8, 0.22};
  Mesh mesh = level_set(distance_to_figure, {-reach.x, -2.5 * kCell, -reach.z}, reach, kCell);
  const double sole = std::ranges::min(mesh.points, {}, &Vec3d::y).y;
  for (Vec3d& point : mesh.points) point.y -= sole;
  return mesh;
}

}  // namespace sateen
