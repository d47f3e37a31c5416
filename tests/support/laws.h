// Experiments with a known answer. The tests hold each to a limit, and the sweep shows how each depends on a constant.
#pragma once

#include "tests/support/run.h"
#include "tests/support/scenes.h"

namespace sateen::test {

struct Flap {
  int side = 33;
  double jitter = 0;
  int frames = 30;         // the length goes with its square, from 1 m at 30
  double stiffness = 5e3;  // m^2/s^2: stretch over density, at 1 m
};
// mm per metre: how far the centre of mass of a sheet let go from level is from a rope's.
double flap_error(const Flap& flap, const Setup& setup);

// The growth of a 1 m sheet hung from one edge, over rho g L^2 / 2K.
double hang_ratio(int side, double jitter, double stretch, const Setup& setup);

struct Settled {
  double value = 0;
  double speed = 0;  // m/s: the highest at the end
};
// A clamped strip's drop over its reach, over the elastica's. Gamma is rho g L^3 / B: 1, 10 or 100.
Settled cantilever_ratio(int gamma, double jitter, const Setup& setup);

struct Chain {
  double strain = 0;
  double energy = 0;  // J, kinetic, at the end
};
// 20 hard links of 5 cm, hanging still and let go.
Chain hanging_chain(double mass_per_link, const Setup& setup);

// mm that a patch moves in `seconds` on a slope that should hold it.
double creep(double degrees, double friction, double seconds, const Setup& setup);
// A sliding patch's acceleration over g (sin - mu cos). The slope is a plane unless another level surface is given.
double slide_ratio(double degrees, double friction, const Setup& setup, Collider slope = floor());

struct Landing {
  double lowest = 0;   // m, over all frames
  double rebound = 0;  // m: the highest that the centre gets after landing
  double energy = 0;   // J, kinetic, at the end
};
// A tilted sheet of 400 vertices thrown at the floor.
Landing landing(double speed, const Setup& setup);

// Light and stiff along its yarns, with almost no shear or bending: the hardest kind for the descent.
inline constexpr Fabric kSilk{0.03, {3000, 3000}, 5, 0, {2e-7, 2e-7}, 1e-4};
// A plain weave, after Penava, Simic-Penava and Knezic 2014.
inline constexpr Fabric kCotton{0.15, {10350, 3950}, 70, 0, {1e-5, 1e-5}, 3e-4};
// A sheet dropped over a sphere: the reaction over the weight, after three seconds.
Settled drape_reaction(int side, const Setup& setup, Fabric fabric = {.damping = 1e-3});

// m/s: the top speed, in its median frame from 2 to 3 s, of a sheet with drag that was snatched up by its middle at 4
// m/s.
double shaken_speed(int side, const Setup& setup, Fabric fabric);

struct Impact {
  double top_speed = 0;  // m/s, of any vertex after any frame
  double held_back = 0;  // m
};
// Stiff cotton thrown at a box's corner at 3 m/s.
Impact corner_impact(const Setup& setup);

// mm that a sheet slips when two pads squeeze it to half its thickness and lift it.
double pinch_slip(double speed, const Setup& setup);

// The greatest strain at rest in a sheet with a limit of 5%, which its weight would stretch by 50% at the top.
Settled limited_strain(int side, const Setup& setup);

// Crossings, summed over every tenth frame, in a strip of 1 m by 0.3 m at 1 cm that is lowered end first into a heap.
int heap_crossings(SelfContact self_contact, const Setup& setup);

}  // namespace sateen::test
