#include "host/sensors/winding.h"

#include <algorithm>
#include <cstdint>

#include "host/model/topology.h"

namespace sateen::sensing {
namespace {

enum class Sense : std::uint8_t { kUnknown, kLikeFirst, kAgainstFirst };

Sense opposite(Sense sense) { return sense == Sense::kLikeFirst ? Sense::kAgainstFirst : Sense::kLikeFirst; }

// Returns the triangles of the piece, and notes how each is wound.
std::vector<int> explore(int first, const std::vector<Triangle>& triangles, const std::vector<int>& twins,
                         std::vector<Sense>& senses) {
  const auto start_of = [&](int side) { return triangles[side / 3][(side + 1) % 3]; };
  std::vector<int> piece{first};
  senses[first] = Sense::kLikeFirst;
  for (std::size_t next = 0; next < piece.size(); ++next) {
    const int triangle = piece[next];
    for (int side = 3 * triangle; side < 3 * triangle + 3; ++side) {
      const int twin = twins[side];
      if (twin < 0 || senses[twin / 3] != Sense::kUnknown) continue;
      // Neighbours that agree run along their edge in opposite directions.
      senses[twin / 3] = start_of(side) == start_of(twin) ? opposite(senses[triangle]) : senses[triangle];
      piece.push_back(twin / 3);
    }
  }
  return piece;
}

}  // namespace

std::vector<Triangle> wound_alike(std::vector<Triangle> triangles) {
  const std::vector<int> twins = twin_sides(triangles);
  std::vector<Sense> senses(triangles.size());
  for (int first = 0; first < std::ssize(triangles); ++first) {
    if (senses[first] != Sense::kUnknown) continue;
    const std::vector<int> piece = explore(first, triangles, twins, senses);
    const auto alike = std::ranges::count(piece, Sense::kLikeFirst, [&](int triangle) { return senses[triangle]; });
    const Sense fewer = 2 * alike >= std::ssize(piece) ? Sense::kAgainstFirst : Sense::kLikeFirst;
    for (const int triangle : piece) {
      if (senses[triangle] == fewer) std::swap(triangles[triangle][1], triangles[triangle][2]);
    }
  }
  return triangles;
}

}  // namespace sateen::sensing
