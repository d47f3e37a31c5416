// The terms of the energy, each in one line. Their rows are summed in this order.
//
// A term's term.h declares its `TypeArrays`, which become that member of the view, and lists its kernels in
// SATEEN_KERNELS_OF_Type, each with the Moment at which the step launches it and its extent. One with point rows also
// gets view.rows[kTypeRows]. The host builds it in host/model/terms.
#pragma once

#include <cstdint>

#define SATEEN_TERMS(TERM, WITH_ROWS, ...)    \
  WITH_ROWS(Distance, distances, __VA_ARGS__) \
  WITH_ROWS(Contact, contact, __VA_ARGS__)    \
  WITH_ROWS(Particle, particles, __VA_ARGS__) \
  WITH_ROWS(SelfContact, self, __VA_ARGS__)   \
  WITH_ROWS(Solid, solids, __VA_ARGS__)       \
  TERM(Triangle, triangles, __VA_ARGS__)      \
  TERM(Wind, wind, __VA_ARGS__)               \
  TERM(Push, pushes, __VA_ARGS__)

namespace sateen {

#define SATEEN_NOTHING(...)
#define SATEEN_ROW_KIND(Type, ...) k##Type##Rows,
enum RowKind : std::uint8_t { SATEEN_TERMS(SATEEN_NOTHING, SATEEN_ROW_KIND) kRowKindCount };
#undef SATEEN_ROW_KIND

enum class Moment : std::uint8_t {
  kPush,         // moves the inertial targets, before pins are placed
  kPredict,      // once, when a substep has opened
  kBeforeLeaps,  // once, after bending
  kLeap,         // before each explicit step: forces alone
  kRows,         // before each pass of the descent: writes the results of point rows
  kSweep,        // what changes slowly, on each Occasion
  kLevel,        // before a level of patches
  kWork,         // along the pieces' strides, after the last sweep
  kDuals,        // between iterations, and after the last
  kEnergy,       // when a frame ends
};

}  // namespace sateen

// They name their kinds of row, so they come last.
#include "kernels/terms/air/term.h"
#include "kernels/terms/contact/term.h"
#include "kernels/terms/distance/term.h"
#include "kernels/terms/field/term.h"
#include "kernels/terms/particle_pair/term.h"
#include "kernels/terms/self_contact/term.h"
#include "kernels/terms/shell/term.h"
#include "kernels/terms/solid/term.h"
