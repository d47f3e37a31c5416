// What can be timed: the suite, the other built-in scenes, and scene files.
#pragma once

#include "host/apps/bench/exact_answers.h"
#include "host/garment/drape/drape.h"

namespace sateen::bench {

// How long a case runs.
struct Effort {
  int worlds = 1;
  int warmup = 3;  // frames
  int frames = 0;  // timed; 0 is all, which only a drape can be measured with
  int repeat = 3;
};

// A drape's inputs.
struct Fitting {
  std::vector<Wearable> outfit;
  MeshSource body;
  SolverSettings solver;
};

struct Case {
  std::string name;
  std::shared_ptr<const SceneDescription> scene;  // one of these two
  std::shared_ptr<const Fitting> fitting;
  std::uint64_t hash = 0;  // of the input, with its overrides, fabrics and meshes
  Effort effort;
  const ExactAnswer* answer = nullptr;
  std::vector<std::string> warnings;
};

std::vector<std::string> suite_names();
// The suite comes first.
std::vector<std::string> case_names();

// `name` is one of case_names(), flap_N or a scene file. The largest cases take fewer frames on a CPU.
Case load_case(const std::string& name, const std::vector<std::string>& overrides, bool on_cpu);

}  // namespace sateen::bench
