#include "host/results/render/render.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/results/render/shading.h"
#include "host/results/render/shadow_map.h"
#include "sateen/error.h"

namespace sateen::render {
namespace {

// Chosen by eye. A level surface in the open gets about 1 in all.
constexpr double kLampPower = 0.62;
constexpr double kSkyPower = 0.42;
constexpr double kFillPower = 0.13;  // from the eye, so that nothing seen is black
constexpr double kBouncePower = 0.16;
constexpr double kGloss = 0.07;
constexpr double kSheen = 0.45;
constexpr double kLampRadius = 0.13;  // radians
constexpr int kSkyLights = 3;         // per pass
constexpr double kChartShade = 0.55;  // where it turns away from the eye
constexpr double kFadeStart = 1;      // radii of the focus
constexpr double kFadeEnd = 4;

// The lamp first, then the sky.
using Lights = std::array<ShadowMap, 1 + kSkyLights>;

struct Pass {
  Camera camera;
  std::vector<Hit> hits;
  Lights lights;
};

// The point of the scenery that a ray sees. Its normals face the eye.
struct Sample {
  int id = -1;
  double depth = std::numeric_limits<double>::infinity();
  Vec3d point{};
  Vec3d normal{};
  Vec3d smooth_normal{};
  Colour colour{};
  int triangle = -1;
};

// Points of a sunflower: even cover of the unit disc for any count.
Vec3d disc_point(int index, int count, const Vec3d& axis) {
  const double angle = index * std::numbers::pi * (3 - std::sqrt(5.0));
  const Vec3d first = across(axis);
  return std::sqrt((index + 0.5) / count) * (std::cos(angle) * first + std::sin(angle) * cross(axis, first));
}

// Lifting the disc on to the dome makes the sky brightest overhead, as on an overcast day.
Vec3d sky_direction(int index, int count, const Vec3d& up) {
  const Vec3d level = disc_point(index, count, up);
  return level + std::sqrt(1 - dot(level, level)) * up;
}

// The first pass looks through the pixel's centre; steps by the plastic number spread the others evenly around it.
Camera shifted(Camera camera, int pass) {
  camera.centre_x += std::remainder(pass * 0.7548776662466927, 1.0);
  camera.centre_y += std::remainder(pass * 0.5698402909980532, 1.0);
  return camera;
}

Pass make_pass(const Scenery& scenery, std::span<const Facet> facets, const Camera& camera, const Settings& settings,
               int index) {
  Pass pass{shifted(camera, index), {}, {}};
  tbb::parallel_for(-1, 1 + kSkyLights, [&](int light) {
    if (light < 0) {
      pass.hits = rasterize(facets, pass.camera);
    } else if (light == 0) {
      const Vec3d lamp = normalized(scenery.lamp + kLampRadius * disc_point(index, settings.passes, scenery.lamp));
      pass.lights[light] = ShadowMap(facets, lamp, scenery.focus, settings.shadow_size);
    } else {
      const Vec3d sky = sky_direction(index * kSkyLights + light - 1, settings.passes * kSkyLights, scenery.up);
      pass.lights[light] = ShadowMap(facets, sky, scenery.focus, (settings.shadow_size + 1) / 2);
    }
  });
  return pass;
}

// `pixel` is its width there, in metres.
Colour colour_at(const Facet& facet, const Surface& surface, const Vec3d& shares, bool is_front, double pixel) {
  const Mesh& mesh = surface.mesh;
  if (!surface.chart.empty()) {
    const auto [a, b, c] = mesh.triangles[facet.triangle];
    return Mat3<double>{surface.chart[a], surface.chart[b], surface.chart[c]} * shares;
  }
  const int index = surface.looks.index(facet.triangle);
  if (index < 0) return is_front ? surface.front : surface.back;
  const Look& look = surface.looks.list[index];
  if (mesh.uv_triangles.empty()) return look.colour;
  const auto corner = [&](int k) {
    const auto [u, v] = mesh.uvs[mesh.uv_triangles[facet.triangle][k]];
    return Vec3d{u, v, 0};
  };
  const Vec3d uv = Mat3<double>{corner(0), corner(1), corner(2)} * shares;
  // The passes average over the pixel, so each needs only a part of it.
  return look.at({uv.x, uv.y}, pixel / 2 * norm(corner(1) - corner(0)) / norm(facet.corners[1] - facet.corners[0]));
}

Sample sample_facet(const Facet& facet, const Surface& surface, const Camera& camera, const Vec3d& ray, double depth) {
  const Vec3d point = camera.position + depth * ray;
  const Vec3d shares = barycentric(point, facet.corners[0], facet.corners[1], facet.corners[2]);
  const Mat3<double> normals{facet.smooth_normals[0], facet.smooth_normals[1], facet.smooth_normals[2]};
  const double side = dot(ray, facet.normal) < 0 ? 1 : -1;
  const Colour colour = colour_at(facet, surface, shares, side > 0, depth / camera.focal_x);
  return {facet.surface, depth,         point, side * facet.normal, side * normalized(normals * shares),
          colour,        facet.triangle};
}

Sample sample_ray(const Scenery& scenery, std::span<const Facet> facets, const Camera& camera, const Vec3d& ray,
                  const Hit& hit) {
  Sample sample;
  if (hit.facet >= 0) {
    const Facet& facet = facets[hit.facet];
    sample = sample_facet(facet, scenery.surfaces[facet.surface], camera, ray, hit.depth);
  }
  int id = static_cast<int>(scenery.surfaces.size());
  for (const Ground& ground : scenery.grounds) {
    const double depth = depth_to(ground, camera.position, ray);
    // Cloth that lies exactly in a ground is shown, despite the rounding of its depth.
    if (depth >= camera.near && depth < sample.depth * (1 - 1e-6)) {
      sample = {id, depth, camera.position + depth * ray, ground.normal, ground.normal, ground.colour};
    }
    ++id;
  }
  return sample;
}

double direct_light(const Sample& sample, const ShadowMap& light) {
  const double facing = lambert(sample.smooth_normal, light.to_light());
  return facing > 0 && light.lights(sample.point, sample.normal) ? facing : 0;
}

Colour shade(const Sample& sample, const Scenery& scenery, const Lights& lights, const Vec3d& ray) {
  if (sample.id < 0) return scenery.backdrop;
  const Vec3d to_eye = -normalized(ray);
  const Vec3d& normal = sample.smooth_normal;
  if (sample.id < std::ssize(scenery.surfaces) && !scenery.surfaces[sample.id].chart.empty()) {
    return (1 - kChartShade * (1 - lambert(normal, to_eye))) * sample.colour;
  }
  const double lamp = direct_light(sample, lights.front());
  double sky = 0;  // 1 on a level surface in the open
  for (int light = 1; light <= kSkyLights; ++light) sky += 1.5 / kSkyLights * direct_light(sample, lights[light]);
  const double bounce = (1 - dot(normal, scenery.up)) / 2;
  const double light =
      kLampPower * lamp + kSkyPower * sky + kBouncePower * bounce + kFillPower * lambert(normal, to_eye);

  if (sample.id >= std::ssize(scenery.surfaces)) {
    const double radii = norm(sample.point - scenery.focus.centre) / scenery.focus.radius;
    return mix(light * sample.colour, scenery.backdrop, smoothstep(kFadeStart, kFadeEnd, radii));
  }
  const double highlight = lamp > 0 ? kGloss * gloss(normal, lights.front().to_light(), to_eye) : 0;
  return light * (1 + kSheen * sheen(normal, to_eye)) * sample.colour + Colour{highlight, highlight, highlight};
}

// Calls visit(pixel, ray, sample) for every pixel, rows in parallel.
template <class Visit>
void for_each_sample(const Scenery& scenery, std::span<const Facet> facets, const Pass& pass, const Visit& visit) {
  tbb::parallel_for(0, pass.camera.height, [&](int y) {
    for (int x = 0; x < pass.camera.width; ++x) {
      const std::size_t pixel = static_cast<std::size_t>(y) * pass.camera.width + x;
      const Vec3d ray = ray_through(pass.camera, x, y);
      visit(pixel, ray, sample_ray(scenery, facets, pass.camera, ray, pass.hits[pixel]));
    }
  });
}

std::vector<std::uint8_t> encode(const std::vector<Vec3f>& sums, int passes) {
  std::vector<std::uint8_t> bytes;
  bytes.reserve(3 * sums.size());
  for (const Vec3f& sum : sums) {
    for (const double channel : {sum.x, sum.y, sum.z}) bytes.push_back(to_srgb(channel / passes));
  }
  return bytes;
}

}  // namespace

Image draw(const Scenery& scenery, const Camera& camera, const Settings& settings) {
  if (camera.width < 1 || camera.height < 1 || settings.passes < 1 || settings.shadow_size < 1) {
    throw Error("an image needs a width, a height, a number of passes and a shadow size of at least 1");
  }
  const std::vector<Facet> facets = facets_of(scenery.surfaces);
  const std::size_t pixels = static_cast<std::size_t>(camera.width) * camera.height;
  Image image{camera.width, camera.height, {}, std::vector<float>(pixels), std::vector<int>(pixels)};
  if (settings.with_geometry) {
    image.triangle.resize(pixels);
    image.normal.resize(3 * pixels);
  }
  std::vector<Vec3f> sums(pixels);
  for (int index = 0; index < settings.passes; ++index) {
    const Pass pass = make_pass(scenery, facets, camera, settings, index);
    for_each_sample(scenery, facets, pass, [&](std::size_t pixel, const Vec3d& ray, const Sample& sample) {
      sums[pixel] += vec_cast<float>(shade(sample, scenery, pass.lights, ray));
      if (index > 0) return;
      image.depth[pixel] = static_cast<float>(sample.depth);
      image.id[pixel] = sample.id;
      if (!settings.with_geometry) return;
      image.triangle[pixel] = sample.triangle;
      const auto [x, y, z] = vec_cast<float>(sample.smooth_normal);
      std::ranges::copy(std::array{x, y, z}, &image.normal[3 * pixel]);
    });
  }
  image.colour = encode(sums, settings.passes);
  return image;
}

}  // namespace sateen::render
