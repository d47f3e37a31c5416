#include "host/engine/cpu/fastest_set.h"

#include <algorithm>
#include <array>

#include "host/base/stopwatch.h"
#include "host/engine/engine.h"
#include "host/scene/shapes.h"

namespace sateen {
namespace {

constexpr int kTrials = 12;
constexpr double kClearLead = 0.9;  // of the wider set's time; any less of a lead could be noise

std::shared_ptr<const SceneDescription> falling_sheet() {
  auto scene = std::make_shared<SceneDescription>();
  scene->solver.substeps = 1;
  scene->solver.iterations = 2;
  scene->solver.self_contact = SelfContact::kOff;
  scene->cloths.emplace_back().source.mesh = std::make_shared<Mesh>(make_sheet({{0.3, 0.3}, 0.02}, Axis::kY));
  return scene;
}

}  // namespace

// Some processors split the widest registers in two, or slow their clock for them. All sets give the same bits.
InstructionSet fastest_set(std::span<const InstructionSet> sets) {
  if (sets.back().name != "avx512") return sets.back();
  const auto widest = sets.last(2);
  const auto scene = falling_sheet();
  const auto engine_on = [&](const InstructionSet& set) {
    EngineOptions options;
    options.device = "cpu";
    options.threads = 1;
    options.simd = set.name;
    options.fixed_work = true;
    return Engine({scene}, options);
  };
  std::array engines{engine_on(widest[0]), engine_on(widest[1])};
  std::array best{kUnlimited, kUnlimited};
  for (int trial = 0; trial < 2 * kTrials; ++trial) {
    const Stopwatch stopwatch;
    engines[trial % 2].step();
    best[trial % 2] = std::min(best[trial % 2], stopwatch.wall());
  }
  return best[0] < kClearLead * best[1] ? widest[0] : widest[1];
}

}  // namespace sateen
