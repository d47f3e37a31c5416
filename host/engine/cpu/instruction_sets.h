#pragma once

#include <string>
#include <vector>

#include "host/engine/cpu/kernel_table.h"

namespace sateen {

struct InstructionSet {
  std::string name;
  const KernelTable* kernels;
};

// Those that this machine can run, narrowest first.
std::vector<InstructionSet> instruction_sets();
// "auto" is the fastest. Throws for one that this machine cannot run.
InstructionSet instruction_set(const std::string& name);

}  // namespace sateen
