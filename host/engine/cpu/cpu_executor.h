#pragma once

#include <memory>

#include "host/engine/cpu/instruction_sets.h"
#include "kernels/executor.h"

namespace sateen {

// With more than one thread, large launches are shared among the threads of the caller's oneTBB arena.
std::unique_ptr<Executor> make_cpu_executor(const InstructionSet& set, int threads);

}  // namespace sateen
