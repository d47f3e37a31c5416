// Pairs of particles that push each other apart. kernels/collision/self/particles.h finds them.
#pragma once

#include "kernels/data/point_row.h"
#include "kernels/terms/particle_pair/law.h"

namespace sateen {

template <class Real>
struct alignas(kRecordAlignment<Real>) ParticleLaw {
  Real reach;    // m: the two radii
  Real penalty;  // N/m
  Real unused, also_unused;
};

template <class Store>
struct ParticleArrays {
  SATEEN_VALUE(int, bucket_count);
  SATEEN_SCRATCH(int, bucket, view.vertices.count, own.bucket_count > 0);
  SATEEN_GROUPS(by_bucket, kScratch, own.bucket_count, view.vertices.count, own.bucket_count > 0);
  SATEEN_SCRATCH(Ball<float>, sorted, view.vertices.count + kBlock, own.bucket_count > 0);  // as in by_bucket
  SATEEN_MODEL_BY(Float4, placed, kVertex);                                                 // its first position
  SATEEN_SCRATCH(int, first_pair, view.vertices.count + 1, own.bucket_count > 0);
  SATEEN_CACHE(int, pair_count, kVertex, view.vertices.may_touch);  // in its world's last substep
  SATEEN_SCRATCH(ParticleLaw<float>, laws, view.rows[kParticleRows].capacity);
};
using ParticleView = ParticleArrays<OnDevice>;

#define SATEEN_KERNELS_OF_Particle(WIDE, NARROW) WIDE(evaluate_particle_pairs, kRows, rows(kParticleRows))

template <class Real>
SATEEN_FN void evaluate_particle_pairs(const auto& view, Pass /*pass*/, int first) {
  const RowView& rows = view.rows[kParticleRows];
  const int* ends = reinterpret_cast<const int*>(rows.vertices + first);
  const Vec3<Real> apart = gather_point<Real>(view, view.vertices.trial, ends, 4) -
                           gather_point<Real>(view, view.vertices.trial, ends + 1, 4);
  const ParticleLaw<Real> law = Lane<Real>::load(view.particles.laws + first);
  store_row(rows, first, particle_pair_row(apart, law.reach, law.penalty));
}

}  // namespace sateen
