#pragma once

#include <span>

#include "host/engine/cpu/instruction_sets.h"

namespace sateen {

// Of those that this machine can run, narrowest first. It takes a few milliseconds.
InstructionSet fastest_set(std::span<const InstructionSet> sets);

}  // namespace sateen
