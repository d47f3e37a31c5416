#include "host/results/render/raster.h"

#include <array>
#include <utility>

namespace sateen::render {
namespace {

// A plane cuts at most one corner more into a triangle.
struct Polygon {
  std::array<ImagePoint, 4> corners;
  int count = 0;
};

Polygon clip_and_project(const Facet& facet, const Camera& camera) {
  const std::array<Vec3d, 3> seen{to_camera(camera, facet.corners[0]), to_camera(camera, facet.corners[1]),
                                  to_camera(camera, facet.corners[2])};
  Polygon polygon;
  for (int corner = 0; corner < 3; ++corner) {
    const Vec3d& from = seen[corner];
    const Vec3d& to = seen[(corner + 1) % 3];
    const bool visible = from.z >= camera.near;
    if (visible) polygon.corners[polygon.count++] = project(camera, from);
    if (visible == (to.z >= camera.near)) continue;
    // Always from the visible end, so that two facets cut the side they share at the same point.
    const Vec3d& inside = visible ? from : to;
    const Vec3d step = (visible ? to : from) - inside;
    polygon.corners[polygon.count++] = project(camera, inside + ((camera.near - inside.z) / step.z) * step);
  }
  return polygon;
}

struct Range {
  int first = 0;
  int end = 0;
};

// The pixel centres from one place to another, both included. Casts round here, as std::ceil would be a call.
Range pixels_between(double low, double high, int size) {
  const double from = clamped(low, 0.0, static_cast<double>(size));
  const auto whole = static_cast<int>(from);
  return {whole + static_cast<int>(whole < from), static_cast<int>(clamped<double>(high + 1, 0, size))};
}

// Where a side crosses a row. The inverse of depth is what varies linearly across the image.
struct Crossing {
  double x;
  double nearness;
};

// From its upper end, so that two facets find the same crossings on the side that they share, and leave no crack.
class Side {
 public:
  Side(const ImagePoint& top, const ImagePoint& bottom)
      : top_{top.x, 1 / top.depth},
        change_{bottom.x - top.x, 1 / bottom.depth - top_.nearness},
        y_(top.y),
        over_height_(bottom.y > top.y ? 1 / (bottom.y - top.y) : 0) {}

  [[nodiscard]] Crossing at(double y) const {
    const double share = (y - y_) * over_height_;
    return {top_.x + share * change_.x, top_.nearness + share * change_.nearness};
  }

 private:
  Crossing top_;
  Crossing change_;
  double y_;
  double over_height_;
};

void fill_row(const Crossing& a, const Crossing& b, int facet, std::span<Hit> row) {
  const Range columns = pixels_between(min(a.x, b.x), max(a.x, b.x), static_cast<int>(row.size()));
  const double slope = a.x == b.x ? 0 : (b.nearness - a.nearness) / (b.x - a.x);
  for (int x = columns.first; x < columns.end; ++x) {
    const float depth = 1 / static_cast<float>(a.nearness + (x - a.x) * slope);
    Hit& hit = row[x];
    hit = {min(depth, hit.depth), select(depth < hit.depth, facet, hit.facet)};
  }
}

void fill(std::array<const ImagePoint*, 3> corners, int facet, const Camera& camera, std::span<Hit> hits) {
  for (const int k : {0, 1, 0}) {
    if (corners[k + 1]->y < corners[k]->y) std::swap(corners[k], corners[k + 1]);
  }
  const auto [top, middle, bottom] = corners;
  const Range rows = pixels_between(top->y, bottom->y, camera.height);
  if (rows.first >= rows.end) return;
  const Side whole(*top, *bottom);
  const std::array<Side, 2> parts{Side(*top, *middle), Side(*middle, *bottom)};
  for (int y = rows.first; y < rows.end; ++y) {
    fill_row(whole.at(y), parts[y < middle->y ? 0 : 1].at(y), facet,
             hits.subspan(static_cast<std::size_t>(y) * camera.width, camera.width));
  }
}

}  // namespace

std::vector<Hit> rasterize(std::span<const Facet> facets, const Camera& camera) {
  std::vector<Hit> hits(static_cast<std::size_t>(camera.width) * camera.height);
  for (int facet = 0; facet < std::ssize(facets); ++facet) {
    const auto [corners, count] = clip_and_project(facets[facet], camera);
    for (int last = 2; last < count; ++last)
      fill({corners.data(), &corners[last - 1], &corners[last]}, facet, camera, hits);
  }
  return hits;
}

}  // namespace sateen::render
