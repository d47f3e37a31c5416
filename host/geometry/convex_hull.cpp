#include "host/geometry/convex_hull.h"

#include <libqhull_r/libqhull_r.h>

#include <cstdio>
#include <memory>
#include <string>

#include "host/geometry/welds.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// One run of Qhull, which owns its memory and keeps its messages off standard error.
class QhullRun {
 public:
  explicit QhullRun(const std::vector<Vec3d>& points) : log_(fmemopen(nullptr, BUFSIZ, "w+")) {
    if (log_ == nullptr) throw Error("there is no memory left to build a convex hull");
    for (const Vec3d& point : points) coordinates_.insert(coordinates_.end(), {point.x, point.y, point.z});
    std::string command = "qhull Qt";
    qh_zero(state_.get(), log_);
    status_ = qh_new_qhull(state_.get(), 3, static_cast<int>(points.size()), coordinates_.data(), False, command.data(),
                           nullptr, log_);
  }
  QhullRun(const QhullRun&) = delete;
  QhullRun(QhullRun&&) = delete;
  QhullRun& operator=(const QhullRun&) = delete;
  QhullRun& operator=(QhullRun&&) = delete;
  ~QhullRun() {
    int blocks_left = 0;
    int bytes_left = 0;
    qh_freeqhull(state_.get(), False);
    qh_memfreeshort(state_.get(), &blocks_left, &bytes_left);
    static_cast<void>(std::fclose(log_));
  }

  // Indices into the points, wound outwards. Empty if Qhull failed.
  [[nodiscard]] std::vector<Triangle> triangles() const {
    std::vector<Triangle> result;
    if (status_ != qh_ERRnone) return result;
    for (const facetT* facet = state_->facet_list; facet != state_->facet_tail; facet = facet->next) {
      Triangle triangle{corner(*facet, 0), corner(*facet, 1), corner(*facet, 2)};
      if (facet->toporient != 0) std::swap(triangle[0], triangle[1]);
      result.push_back(triangle);
    }
    return result;
  }

 private:
  [[nodiscard]] int corner(const facetT& facet, int index) const {
    return qh_pointid(state_.get(), SETelemt_(facet.vertices, index, vertexT)->point);
  }

  std::unique_ptr<qhT> state_ = std::make_unique<qhT>();
  std::vector<double> coordinates_;
  std::FILE* log_;
  int status_ = qh_ERRnone;
};

}  // namespace

Mesh convex_hull(const std::vector<Vec3d>& points) {
  Mesh hull;
  if (points.size() >= 4) hull.triangles = QhullRun(points).triangles();
  if (hull.triangles.empty()) throw Error("a convex hull needs at least four points that are not in one plane");
  for (const int source : weld_corners(hull.triangles, [](int vertex) { return vertex; }))
    hull.points.push_back(points[source]);
  return hull;
}

}  // namespace sateen
