#include "host/results/render/raster.h"

#include "kernels/sensors/raster.h"

namespace sateen::render {

std::vector<Hit> rasterize(std::span<const Facet> facets, const Camera& camera) {
  using namespace sensing;
  Viewpoint eye{};
  eye.lens = {camera.focal_x, camera.focal_y, camera.centre_x, camera.centre_y};
  eye.pitch_x = 1 / camera.focal_x;
  eye.pitch_y = 1 / camera.focal_y;
  // The sensors' near plane is fixed, so the scene is scaled to it.
  const double scale = kNearest / camera.near;
  std::vector<Hit> hits(static_cast<std::size_t>(camera.width) * camera.height);
  for (int facet = 0; facet < std::ssize(facets); ++facet) {
    const auto seen = [&](int k) { return projected(eye.lens, scale * to_camera(camera, facets[facet].corners[k])); };
    const std::array vertices{seen(0), seen(1), seen(2)};
    const Corners corners{vertices[0], vertices[1], vertices[2]};
    const sensing::Frame frame = overlapping(frame_of(corners, eye.lens));
    const Span columns = span_of(frame.left, frame.right, camera.width);
    const Span rows = span_of(frame.top, frame.bottom, camera.height);
    if (columns.first > columns.last || rows.first > rows.last) continue;
    scan_triangle(outline_of(eye, corners, false), columns, rows, camera.width, [&](int x, int y, double nearness) {
      const auto depth = static_cast<float>(1 / (scale * nearness));
      Hit& hit = hits[static_cast<std::size_t>(y) * camera.width + x];
      if (depth >= camera.near && depth < hit.depth) hit = {depth, facet};
    });
  }
  return hits;
}

}  // namespace sateen::render
