#include "host/geometry/colouring.h"

#include <algorithm>
#include <queue>
#include <tuple>

namespace sateen {
namespace {

bool is_taken(const Lists& neighbours, const std::vector<int>& colours, int vertex, int colour) {
  return std::ranges::any_of(neighbours[vertex], [&](int other) { return colours[other] == colour; });
}

int lowest_free(const Lists& neighbours, const std::vector<int>& colours, int vertex) {
  int colour = 0;
  while (is_taken(neighbours, colours, vertex, colour)) ++colour;
  return colour;
}

// DSatur: the vertex that sees most colours goes next. It finds the three colours of a regular mesh.
std::vector<int> colour_by_saturation(const Lists& neighbours) {
  std::vector<int> colours(neighbours.size(), -1);
  std::vector<int> saturation(neighbours.size());
  std::priority_queue<std::tuple<int, int>> queue;  // saturation, and minus the vertex
  for (int seed = 0; seed < neighbours.size(); ++seed) {
    queue.emplace(0, -seed);
    while (!queue.empty()) {
      const int vertex = -std::get<1>(queue.top());
      queue.pop();
      if (colours[vertex] >= 0) continue;
      const int colour = lowest_free(neighbours, colours, vertex);
      for (const int other : neighbours[vertex]) {
        if (colours[other] < 0 && !is_taken(neighbours, colours, other, colour)) {
          queue.emplace(++saturation[other], -other);
        }
      }
      colours[vertex] = colour;
    }
  }
  return colours;
}

// Moves vertices to the smallest colour open to them, for as long as that evens the sizes out.
void balance(const Lists& neighbours, std::vector<int>& colours) {
  std::vector<int> sizes(std::ranges::max(colours) + 1);
  for (const int colour : colours) ++sizes[colour];
  for (bool moved = true; moved;) {
    moved = false;
    for (int vertex = 0; vertex < neighbours.size(); ++vertex) {
      const int from = colours[vertex];
      int to = from;
      for (int colour = 0; colour < std::ssize(sizes); ++colour) {
        if (sizes[colour] < std::min(sizes[to], sizes[from] - 1) && !is_taken(neighbours, colours, vertex, colour)) {
          to = colour;
        }
      }
      --sizes[from];
      ++sizes[to];
      colours[vertex] = to;
      moved |= to != from;
    }
  }
}

}  // namespace

std::vector<int> colour_vertices(const Lists& neighbours) {
  std::vector<int> colours = colour_by_saturation(neighbours);
  if (!colours.empty()) balance(neighbours, colours);
  return colours;
}

}  // namespace sateen
