#include "host/formats/sequence.h"

#include <cmath>

#include "tests/fuzz/fuzz.h"

void sateen::fuzz::try_input(std::string_view bytes) {
  const auto sequence = read_sequence(scratch_file("input.npy", bytes), 2, 30, true);
  for (const Vec3d& point : sequence->points_at(0.05)) require(std::isfinite(norm(point)), "poses are finite");
}
