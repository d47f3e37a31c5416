#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "host/base/digest.h"
#include "profiling/kernels/costs.h"
#include "profiling/kernels/samples.h"

namespace sateen::kernel_bench {
namespace {

std::uint64_t digest_of(const Memory& memory) {
  Digest digest;
  for (const std::span<std::byte> array : memory) digest.add(array);
  return digest.value();
}

TEST(KernelBench, EveryKernelHasASceneAndDeclaredCosts) {
  std::map<std::string, Cost> costs = declared_costs();
  for (const Sample& sample : choose_samples()) {
    EXPECT_NE(sample.exercise, nullptr) << "add a scene for " << sample.name << " to profiling/kernels/exercises.cpp";
    EXPECT_GT(costs[sample.name].bytes, 0)
        << sample.name << " needs work in its scene, and the target kernel_costs built";
    costs.erase(sample.name);
  }
  for (const auto& [name, cost] : costs) ADD_FAILURE() << name << " is no kernel; build the target kernel_costs";
}

TEST(KernelBench, DeclarationsAreVersion1) { EXPECT_EQ(nlohmann::json::parse(costs_json()).at("version"), 1); }

TEST(KernelBench, UndoLetsALaunchBeReplayed) {
  const Sample sample{Kernel::update_vertices, "update_vertices", &exercises().front(), {0, 5}};
  int visits = 0;
  for_each_launch(sample, [&](const Launch& launch) {
    ++visits;
    const std::uint64_t before = digest_of(*launch.memory);
    const Undo undo(launch);
    EXPECT_EQ(digest_of(*launch.memory), before);
    launch.run();
    EXPECT_NE(digest_of(*launch.memory), before);
    undo();
    EXPECT_EQ(digest_of(*launch.memory), before);
  });
  EXPECT_EQ(visits, 2);
}

}  // namespace
}  // namespace sateen::kernel_bench
