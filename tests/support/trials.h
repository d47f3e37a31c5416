// Random cloth, held to the laws that any cloth obeys. A seed gives the same trial with any standard library.
#pragma once

#include <string>

#include "tests/support/run.h"

namespace sateen::test {

struct TrialSize {
  int most_side = 0;  // vertices
  double falls = 0;   // its length, in units of sqrt(size / g)
};
inline constexpr TrialSize kQuickTrial{7, 4};
inline constexpr TrialSize kLongTrial{12, 10};

// The worst over all frames, each as a share of its own scale.
struct Trial {
  std::string description;
  WorldStatus status = WorldStatus::kOk;
  double energy_gain = 0;     // of m g size for pinned cloth, and of the first energy for thrown cloth
  double momentum_error = 0;  // of the mass times the first mean speed
  double spin_gain = 0;       // of the first angular momentum
  double spin_loss = 0;

  [[nodiscard]] bool keeps_the_laws() const {
    return energy_gain < 0.005 && momentum_error < 0.001 && spin_gain < 0.005 && spin_loss < 0.03;
  }
};

// Even seeds hang from pins and are let go at rest. Odd ones are thrown spinning and flexing, with no gravity.
// Either starts in its rest shape, so what it has stored is a gain too, and the kinetic and potential energy together
// can never pass the first.
Trial run_trial(unsigned seed, const TrialSize& size, const EngineOptions& options);

}  // namespace sateen::test
