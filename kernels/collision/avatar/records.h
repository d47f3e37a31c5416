// The records of bodies that deform.
#pragma once

#include "kernels/data/records.h"

namespace sateen {

// A vertex of a body. It is firm, and exactly where its animation has it, unless cloth is pinched there.
struct Flesh {
  Vec3f dent;   // m: from where the animation has it, at the substep's start
  Vec3f rate;   // m/s: of the dent
  Vec3f posed;  // the offset at which the animation ends the substep
  int pressed;  // one of its rows carried more load than cloth alone could put on it
  int soft;     // it may give way in this substep
  SATEEN_FIELDS(dent, rate, posed, pressed, soft)
};

// The track of a pin or distance constraint that follows a guide. It is its own inverse.
SATEEN_FN int track_of_guide(int guide) { return -1 - guide; }

template <class Store>
struct AvatarArrays {
  SATEEN_ONLY_IF(own.count > 0)
  SATEEN_COUNT(count, vertices);
  SATEEN_COUNT(chunk_count, chunks);
  SATEEN_VALUE(int, knot_count);
  SATEEN_MODEL(int, vertices);
  SATEEN_MODEL(Chunk, chunks);                    // of `vertices`
  SATEEN_SCRATCH(Float4, knots, own.knot_count);  // the host writes them for each frame
  SATEEN_STATE(Flesh, flesh, kVertex);
  SATEEN_SCRATCH(Tally, tallies, own.chunk_count);
};

}  // namespace sateen
