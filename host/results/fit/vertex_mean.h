#pragma once

#include "host/model/surface.h"

namespace sateen {

// A ratio at each vertex, such as force over area, whose two parts are gathered apart.
class VertexMean {
 public:
  explicit VertexMean(std::size_t vertices) : parts_(vertices) {}

  void add(int vertex, double sum, double weight) {
    parts_[vertex].sum += sum;
    parts_[vertex].weight += weight;
  }
  // In each round, every vertex shares both parts evenly with its neighbours. Their totals are kept.
  void blur(const Lists& neighbours, int rounds);
  // `missing` stands where there is no weight.
  [[nodiscard]] std::vector<float> means(float missing = 0) const;

 private:
  struct Parts {
    double sum = 0;
    double weight = 0;
  };

  std::vector<Parts> parts_;
};

// m: that of an equilateral triangle of the mean area at rest.
double mean_edge(const Surface& cloth);

}  // namespace sateen
