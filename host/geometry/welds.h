#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <vector>

namespace sateen {

// Which vertices become one. The lowest of each set stands for it.
class Welds {
 public:
  explicit Welds(std::size_t vertices) : parent_(vertices) { std::iota(parent_.begin(), parent_.end(), 0); }

  int find(int vertex) {
    while (parent_[vertex] != vertex) vertex = parent_[vertex] = parent_[parent_[vertex]];
    return vertex;
  }

  void join(int a, int b) {
    const auto [low, high] = edge(a, b);
    parent_[high] = low;
  }

  // What an edge becomes, with the lower vertex first.
  std::array<int, 2> edge(int a, int b) { return {std::min(find(a), find(b)), std::max(find(a), find(b))}; }

 private:
  std::vector<int> parent_;
};

// Gives corners with equal keys one number, in the order of their first use. Returns the old vertex for each number.
template <class KeyOf>
std::vector<int> weld_corners(std::vector<std::array<int, 3>>& triangles, const KeyOf& key_of) {
  std::map<std::invoke_result_t<KeyOf, int>, int> known;
  std::vector<int> sources;
  for (auto& triangle : triangles) {
    for (int& corner : triangle) {
      const auto [place, is_new] = known.try_emplace(key_of(corner), static_cast<int>(known.size()));
      if (is_new) sources.push_back(corner);
      corner = place->second;
    }
  }
  return sources;
}

}  // namespace sateen
