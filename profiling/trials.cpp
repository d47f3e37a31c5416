// Runs the long form of the property test: random cloth, held to the laws of motion.
// Usage: trials [COUNT [FIRST_SEED]]. It prints each trial that breaks a law or stops, and the worst of each figure.
#include "tests/support/trials.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <string>

namespace {

using sateen::test::Trial;

void print(const Trial& trial) {
  fmt::print("{}: {}; energy {:+.3f}%, momentum off by {:.4f}%, angular momentum {:+.3f}% to {:+.3f}%\n",
             trial.description, name_of(trial.status), 100 * trial.energy_gain, 100 * trial.momentum_error,
             -100 * trial.spin_loss, 100 * trial.spin_gain);
  std::fflush(stdout);
}

// Returns how many broke a law.
int run_trials(unsigned count, unsigned first) {
  Trial worst;
  int broken = 0;
  int stopped = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    const Trial trial = sateen::test::run_trial(seed, sateen::test::kLongTrial, {.device = "cpu", .threads = 1});
    const bool finished = trial.status == sateen::WorldStatus::kOk;
    if (!trial.keeps_the_laws() || !finished) print(trial);
    broken += static_cast<int>(!trial.keeps_the_laws());
    stopped += static_cast<int>(!finished);
    for (const auto figure : {&Trial::energy_gain, &Trial::momentum_error, &Trial::spin_gain, &Trial::spin_loss}) {
      worst.*figure = std::max(worst.*figure, trial.*figure);
    }
  }
  worst.description =
      fmt::format("{} trials, of which {} broke a law and {} stopped. At worst", count, broken, stopped);
  print(worst);
  return broken;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const auto number = [&](int index, unsigned usual) {
      return index < argc ? static_cast<unsigned>(std::stoul(argv[index])) : usual;
    };
    return run_trials(number(1, 2000), number(2, 0)) == 0 ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\nusage: trials [COUNT [FIRST_SEED]]\n", error.what());
    return 2;
  }
}
