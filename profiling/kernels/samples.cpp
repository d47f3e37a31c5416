#include "profiling/kernels/samples.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sateen::kernel_bench {
namespace {

// Launches differ by level and by colour, and many find that they have nothing to do, so one would mislead.
constexpr int kLaunches = 16;

#define SATEEN_NAME(name, ...) #name,
constexpr std::array kNames{SATEEN_KERNELS(SATEEN_NAME, SATEEN_NAME, SATEEN_NAME)};
#undef SATEEN_NAME

// By the golden ratio, as an even stride could fall on the same level every time. The first is always among them, as
// it builds lists that later ones may keep.
std::set<int> spread_over(int count) {
  std::set<int> chosen;
  for (int k = 0; std::ssize(chosen) < std::min(count, kLaunches); ++k) {
    chosen.insert(static_cast<int>(std::fmod(k * std::numbers::phi, 1) * count));
  }
  return chosen;
}

}  // namespace

std::vector<Sample> choose_samples() {
  std::vector<Sample> samples;
  samples.reserve(kNames.size());
  for (const char* name : kNames) samples.push_back({static_cast<Kernel>(samples.size()), name, nullptr, {}});
  for (const Exercise& exercise : exercises()) {
    std::array<int, kNames.size()> counts{};
    play_tapped(exercise, [&](const Launch& launch) { ++counts[static_cast<std::size_t>(launch.kernel)]; });
    for (std::size_t index = 0; index < counts.size(); ++index) {
      if (samples[index].exercise != nullptr || counts[index] == 0) continue;
      if (!exercise.only.empty() && std::ranges::count(exercise.only, samples[index].kernel) == 0) continue;
      samples[index].exercise = &exercise;
      samples[index].launches = spread_over(counts[index]);
    }
  }
  return samples;
}

void for_each_launch(const Sample& sample, const Tap& visit) {
  int count = 0;
  play_tapped(*sample.exercise, [&](const Launch& launch) {
    if (launch.kernel == sample.kernel && sample.launches.contains(count++)) visit(launch);
  });
}

}  // namespace sateen::kernel_bench
