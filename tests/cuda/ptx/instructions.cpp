#include "tests/cuda/ptx/instructions.h"

#include <stdexcept>

namespace ptx {
namespace {

Opcodes all_opcodes() {
  Opcodes opcodes{{"bra", {nullptr, 0, Flow::kBranch}},
                  {"bra.uni", {nullptr, 0, Flow::kBranch}},
                  {"ret", {nullptr, 0, Flow::kExit}},
                  {"bar.sync", {nullptr, 1, Flow::kBarrier}}};
  add_arithmetic(opcodes);
  add_memory(opcodes);
  add_exchanges(opcodes);
  return opcodes;
}

bool take(std::string& opcode, std::string_view part) {
  const std::size_t at = opcode.find(part);
  if (at != std::string::npos) opcode.erase(at + 1, part.size() - 1);
  return at != std::string::npos;
}

// Leaves only the operation and the type.
void take_qualifiers(Instruction& instruction, std::string& opcode) {
  if (take(opcode, ".global.")) instruction.space = Space::kGlobal;
  if (take(opcode, ".shared.")) instruction.space = Space::kShared;
  if (take(opcode, ".local.") || take(opcode, ".param.")) instruction.space = Space::kPrivate;
  if (take(opcode, ".v2.")) instruction.elements = 2;
  if (take(opcode, ".v4.")) instruction.elements = 4;
  take(opcode, ".nc.");
  instruction.is_atomic = take(opcode, ".volatile.") || opcode.starts_with("atom.");
}

}  // namespace

int set_opcode(Instruction& instruction, std::string_view opcode) {
  static const Opcodes kOpcodes = all_opcodes();
  std::string key(opcode);
  if (key.starts_with("ld.") || key.starts_with("st.") || key.starts_with("atom.")) take_qualifiers(instruction, key);
  const auto found = kOpcodes.find(key);
  if (found == kOpcodes.end()) throw std::runtime_error("unknown instruction " + std::string(opcode));
  instruction.action = found->second.action;
  instruction.flow = found->second.flow;
  return found->second.operands + instruction.elements - 1;
}

}  // namespace ptx
