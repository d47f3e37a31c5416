#include "host/engine/cpu/instruction_sets.h"

#include "host/engine/cpu/fastest_set.h"
#include "sateen/error.h"

namespace sateen {

std::vector<InstructionSet> instruction_sets() {
#ifdef SATEEN_SSE2_ONLY
  return {{"sse2", &kSse2Kernels}};
#else
  std::vector<InstructionSet> sets{{"scalar", &kScalarKernels}};
#ifdef __x86_64__
  sets.push_back({"sse2", &kSse2Kernels});
  if (__builtin_cpu_supports("avx2")) sets.push_back({"avx2", &kAvx2Kernels});
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq")) {
    sets.push_back({"avx512", &kAvx512Kernels});
  }
#elif defined(__aarch64__)
  sets.push_back({"neon", &kNeonKernels});
#endif
  return sets;
#endif
}

InstructionSet instruction_set(const std::string& name) {
  const std::vector<InstructionSet> sets = instruction_sets();
  if (name == "auto") {
    static const InstructionSet fastest = fastest_set(sets);
    return fastest;
  }
  std::string known;
  for (const InstructionSet& set : sets) {
    if (set.name == name) return set;
    known += ", " + set.name;
  }
  throw Error("this machine has no instruction set \"" + name + "\"; use one of auto" + known);
}

}  // namespace sateen
