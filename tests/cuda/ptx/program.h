// One kernel of a PTX file, decoded. The semantics are those of NVIDIA's "Parallel Thread Execution ISA".
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ptx {

inline constexpr unsigned kLanes = 32;
using Mask = std::uint32_t;
// A register of any type. Only its type's own low bits count.
using Word = std::uint64_t;

struct Warp;
struct Instruction;
using Action = void (*)(Warp& warp, const Instruction& instruction, Mask lanes);

// How an instruction changes where its lanes are. A kWarpSync waits for the lanes that its last operand names.
enum class Flow : std::uint8_t { kNext, kBranch, kExit, kWarpSync, kBarrier };
enum class Space : std::uint8_t { kGeneric, kGlobal, kShared, kPrivate };

// The first registers of every program.
enum Special : std::uint8_t { kThread, kBlock, kLane, kThreads, kBlocks, kLocal, kSpecialCount };

struct Instruction {
  Action action = nullptr;
  Flow flow = Flow::kNext;
  Space space = Space::kGeneric;
  bool is_atomic = false;  // or volatile
  bool is_negated = false;
  std::uint8_t elements = 1;          // of a vector
  std::uint16_t used_bytes = 0xFFFF;  // of a load that nvcc has widened
  int guard = -1;
  int operand_count = 0;
  std::array<int, 6> operands{};  // registers, as they are written; a constant has one of its own
  std::int64_t offset = 0;        // from an address, or a branch's target
  int file = 0;
  int line = 0;
};

struct Parameter {
  std::size_t offset, bytes;
};

struct alignas(16) Quadword {
  std::array<std::byte, 16> bytes;
};

struct Program {
  std::string name;
  std::vector<Instruction> code;
  int registers = kSpecialCount;
  std::map<Word, int> constants;  // to their registers
  std::vector<Parameter> parameters;
  std::vector<Quadword> arguments;  // the constants hold addresses in it
  std::size_t local_bytes = 0;
  std::size_t shared_bytes = 0;
  std::map<int, std::string> files;

  // In the CUDA source.
  [[nodiscard]] std::string place_of(const Instruction& instruction) const;
};

// The last name before a mangled symbol's arguments.
std::string plain_name(std::string_view symbol);

// The text of each kernel in a file, by its plain name, with the file's table of sources after it.
std::map<std::string, std::string> kernels_in(std::string_view text);

// Throws std::runtime_error for an instruction or a directive that it does not know.
Program decode(const std::string& name, std::string_view text);

}  // namespace ptx
