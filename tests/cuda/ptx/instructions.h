// What each opcode does.
#pragma once

#include <functional>
#include <type_traits>

#include "tests/cuda/ptx/warp.h"

namespace ptx {

struct Opcode {
  Action action;
  int operands;
  Flow flow = Flow::kNext;
};
using Opcodes = std::map<std::string, Opcode, std::less<>>;

void add_arithmetic(Opcodes& opcodes);
void add_memory(Opcodes& opcodes);
void add_exchanges(Opcodes& opcodes);

// Returns how many operands it takes. Throws std::runtime_error for an opcode that is in no table.
int set_opcode(Instruction& instruction, std::string_view opcode);

template <class T>
T value_of(Word word) {
  if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<float>(static_cast<std::uint32_t>(word));
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<double>(word);
  else
    return static_cast<T>(word);
}

// A signed value is extended, as a load into a wider register is.
template <class T>
Word word_of(T value) {
  if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<std::uint32_t>(value);
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<Word>(value);
  else
    return static_cast<Word>(static_cast<std::int64_t>(value));
}

}  // namespace ptx
