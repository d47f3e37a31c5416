// Self-collision by particle pairs, found anew each substep on a hashed grid.
#pragma once

#include "kernels/data/clock.h"
#include "kernels/data/point_rows.h"

namespace sateen {

// Far-off coordinates land in the grid's last cell.
SATEEN_FN unsigned cell_of(float cells) {
  const float bounded = clamped(cells, -1e9F, 1e9F);
  const int truncated = static_cast<int>(bounded);
  return static_cast<unsigned>(truncated - static_cast<int>(bounded < static_cast<float>(truncated)));
}

// The hash is linear, with steps of 1, 2 and 4 modulo 8: the cells of any 2x2x2 block get different buckets, and
// neighbours along x lie side by side. The larger parts of the steps are the R2 sequence's, which spreads a sheet.
struct Grid {
  unsigned mask, step_y, step_z;
  float scale;
};

SATEEN_FN Grid grid_of(const World& world) {
  const auto size = static_cast<float>(world.buckets.count);
  return {static_cast<unsigned>(world.buckets.count - 1), (static_cast<unsigned>(0.7548777F * size) & ~7U) | 2U,
          (static_cast<unsigned>(0.5698403F * size) & ~7U) | 4U, 1 / world.cell};
}

SATEEN_FN unsigned hash_of(const Grid& grid, const Vec3f& point, float shift) {
  return cell_of(grid.scale * point.x - shift) + grid.step_y * cell_of(grid.scale * point.y - shift) +
         grid.step_z * cell_of(grid.scale * point.z - shift);
}

SATEEN_FN Ball<float> particle_of(const View& view, int vertex) {
  const VertexView& vertices = view.vertices;
  return {xyz(vertices.position[vertex] + vertices.trial[vertex]), view.tuning.pair_skin * vertices.radius[vertex]};
}

SATEEN_FN void hash_particles(const View& view, Pass /*pass*/, int vertex) {
  const int index = world_of_vertex(view, vertex);
  if (is_solving(view.clocks[index])) view.particles.pair_count[vertex] = 0;
  int bucket = -1;
  const Ball<float> particle = particle_of(view, vertex);
  // Non-finite particles would all share one cell.
  if (particle.radius > 0 && abs(particle.xyz.x + particle.xyz.y + particle.xyz.z) < kHuge &&
      is_solving(view.clocks[index])) {
    const World& world = view.worlds[index];
    const Grid grid = grid_of(world);
    bucket = world.buckets.first + static_cast<int>(hash_of(grid, xyz(particle), 0) & grid.mask);
  }
  view.particles.bucket[vertex] = bucket;
}

SATEEN_FN void pack_particles(const View& view, Pass /*pass*/, int place) {
  view.particles.sorted[place] = particle_of(view, view.particles.by_bucket.items[place]);
}

// Two vertices that were placed nearer than their radii, as in a stack, keep only this share of that distance.
inline constexpr float kShareOfPlaced = 0.8F;

// Where a loose particle was placed says nothing of its size.
SATEEN_FN Vec3f placed_apart(const View& view, int vertex, int other) {
  if (is_lone(view, vertex) || is_lone(view, other)) return {1e15F, 0, 0};
  return xyz(view.particles.placed[vertex] - view.particles.placed[other]);
}

SATEEN_FN float reach_of(const View& view, int vertex, int other) {
  const float placed = norm(placed_apart(view, vertex, other));
  return min(view.vertices.radius[vertex] + view.vertices.radius[other], kShareOfPlaced * placed);
}

SATEEN_FN void write_particle_pair(const View& view, int row, int vertex, int other) {
  const RowView& rows = view.rows[kParticleRows];
  const VertexView& vertices = view.vertices;
  rows.vertices[row] = {{vertex, other, vertex, vertex}};
  rows.keys[row] = {{vertex, other, -1, -1}};
  rows.weights[row] = {1, -1, 0, 0};
  const float inertia = 2 * row_inertia(view, rows.vertices[row], rows.weights[row]);
  const Vec3f apart =
      gather_point<float>(view, vertices.residue, &vertex) - gather_point<float>(view, vertices.residue, &other);
  const float eased = norm(apart) + view.tuning.pair_parting * view.clocks[world_of_vertex(view, vertex)].h;
  view.particles.laws[row] = {min(reach_of(view, vertex, other), eased), view.tuning.pair_penalty * inertia, 0, 0};
}

// A particle's search among those sorted after it. It counts its pairs, and writes them too if `row` is not negative.
template <class Real>
struct ParticleSearch {
  const View& view;
  int place;
  int row;
  int found = 0;

  SATEEN_FN void in_buckets(int first, int count) {
    const ParticleView& particles = view.particles;
    const Ball<float>& own = particles.sorted[place];
    const int end = particles.by_bucket.first[first + count];
    for (int from = max(particles.by_bucket.first[first], place + 1); from < end; from += Lane<Real>::kWidth) {
      const Ball<Real> others = Lane<Real>::load(particles.sorted + from);
      const Vec3<Real> apart = others.xyz - vec_cast<Real>(own.xyz);
      const Real reach = others.radius + own.radius;
      unsigned near = bits_of(dot(apart, apart) < reach * reach) & first_bits(min(end - from, kBlock));
      for (; near != 0; near &= near - 1) meet(from + lowest_bit(near));
    }
  }

  SATEEN_FN void meet(int other_place) {
    const ParticleView& particles = view.particles;
    const int vertex = particles.by_bucket.items[place];
    const int other = particles.by_bucket.items[other_place];
    const Vec3f apart = xyz(particles.sorted[place] - particles.sorted[other_place]);
    const Vec3f placed = (kShareOfPlaced * view.tuning.pair_skin) * placed_apart(view, vertex, other);
    if (dot(apart, apart) >= dot(placed, placed) || are_neighbours(view.vertices.neighbours, vertex, other)) return;
    if (row >= 0) write_particle_pair(view, row + found, vertex, other);
    ++found;
  }
};

// A cell is twice the longest reach, so the 2x2x2 cells around a particle hold all its partners.
template <class Real>
SATEEN_FN int find_particle_pairs(const View& view, int place, int row) {
  const World& world = view.worlds[world_of_vertex(view, view.particles.by_bucket.items[place])];
  const Grid grid = grid_of(world);
  const unsigned corner = hash_of(grid, xyz(view.particles.sorted[place]), 0.5F);
  ParticleSearch<Real> search{view, place, row};
  for (unsigned k = 0; k < 4; ++k) {
    const unsigned bucket = (corner + (k & 1U) * grid.step_y + (k >> 1U) * grid.step_z) & grid.mask;
    search.in_buckets(world.buckets.first + static_cast<int>(bucket), bucket == grid.mask ? 1 : 2);
    if (bucket == grid.mask) search.in_buckets(world.buckets.first, 1);
  }
  return search.found;
}

// Here the lanes hold one particle's neighbours, and the particles go one by one.
template <class Real>
SATEEN_FN void count_particle_pairs(const View& view, Pass /*pass*/, int first) {
  const int sorted = view.particles.by_bucket.first[view.particles.bucket_count];
  for (int place = first; place < first + Lane<Real>::kWidth; ++place) {
    view.counts[place] = place < sorted ? find_particle_pairs<Real>(view, place, -1) : 0;
  }
}

template <class Real>
SATEEN_FN void fill_particle_pairs(const View& view, Pass /*pass*/, int first) {
  const ParticleView& particles = view.particles;
  for (int place = first; place < first + Lane<Real>::kWidth; ++place) {
    const Range run = run_of(particles.first_pair, place, *view.rows[kParticleRows].count);
    if (run.count == 0) continue;
    find_particle_pairs<Real>(view, place, run.first);
    particles.pair_count[particles.by_bucket.items[place]] = run.count;
  }
}

}  // namespace sateen
