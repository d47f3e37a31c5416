// Loads, stores and atomics.
#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "tests/cuda/ptx/instructions.h"

namespace ptx {
namespace {

constexpr Word kSectorBytes = 32;

bool lies_in(const std::vector<Quadword>& memory, Word address) {
  return address - reinterpret_cast<Word>(memory.data()) < memory.size() * sizeof(Quadword);
}

// One instruction's way to memory. Every space lies in the host's addresses.
class Port {
 public:
  Port(Warp& warp, const Instruction& instruction, int address_operand, unsigned bytes)
      : warp_(warp),
        grid_(*warp.grid),
        instruction_(instruction),
        addresses_(warp.operand(instruction, address_operand)),
        bytes_(bytes) {}

  [[nodiscard]] std::byte* pointer(unsigned lane) const {
    Word address = addresses_[lane] + instruction_.offset;
    if (instruction_.space == Space::kShared) {
      address = static_cast<std::uint32_t>(address);
      if (address + bytes_ > grid_.program.shared_bytes) fail("goes outside shared memory");
      address += reinterpret_cast<Word>(grid_.shared.data());
    }
    if ((address & (bytes_ - 1)) != 0) fail("uses a misaligned address");
    if (instruction_.space == Space::kPrivate && !is_private(address))
      fail("goes outside its local memory or its arguments");
    return std::bit_cast<std::byte*>(address);
  }

  // `written` is what a store is about to put there.
  void note(unsigned lane, const std::byte* pointer, Access access, const std::byte* written = nullptr) {
    const auto address = reinterpret_cast<Word>(pointer);
    if (instruction_.space == Space::kPrivate || (instruction_.space == Space::kGeneric && is_private(address))) return;
    const bool is_shared = lies_in(grid_.shared, address);
    if (!is_shared) count_sector(address / kSectorBytes);
    for (unsigned at = 0, step = 0; at < bytes_; at += step) {
      const unsigned used = static_cast<unsigned>(instruction_.used_bytes) >> at;
      step = bytes_ >= 4 && at % 4 == 0 && (used & 15U) == 15U ? 4 : 1;
      if ((used & 1U) == 0) continue;
      const bool rewrites = access == Access::kWrite && std::memcmp(pointer + at, written + at, step) == 0;
      if (grid_.finder.note(address + at, step, rewrites ? Access::kRewrite : access, warp_.index * kLanes + lane,
                            is_shared)) {
        grid_.races.insert(&instruction_);
      }
    }
  }

 private:
  [[nodiscard]] bool is_private(Word address) const {
    return lies_in(grid_.program.arguments, address) || lies_in(warp_.local, address);
  }

  [[noreturn]] void fail(const char* fault) const {
    throw std::runtime_error(grid_.program.place_of(instruction_) + " " + fault);
  }

  void count_sector(Word sector) {
    for (unsigned k = sector_count_; k-- > 0;) {
      if (sectors_[k] == sector) return;
    }
    sectors_[sector_count_++] = sector;
    ++grid_.counts.sectors;
  }

  Warp& warp_;
  Grid& grid_;
  const Instruction& instruction_;
  const Register& addresses_;
  unsigned bytes_;
  unsigned sector_count_ = 0;
  Register sectors_;
};

template <class T>
void load(Warp& warp, const Instruction& instruction, Mask lanes) {
  Port port(warp, instruction, instruction.elements, instruction.elements * sizeof(T));
  for_each_lane(lanes, [&](unsigned lane) {
    const std::byte* from = port.pointer(lane);
    port.note(lane, from, instruction.is_atomic ? Access::kAtomicRead : Access::kRead);
    for (int k = 0; k < instruction.elements; ++k) {
      T value{};
      std::memcpy(&value, from + k * sizeof(T), sizeof(T));
      warp.operand(instruction, k)[lane] = word_of(value);
    }
  });
}

template <class T>
void store(Warp& warp, const Instruction& instruction, Mask lanes) {
  const unsigned bytes = instruction.elements * sizeof(T);
  Port port(warp, instruction, 0, bytes);
  for_each_lane(lanes, [&](unsigned lane) {
    std::array<T, 4> values{};
    for (int k = 0; k < instruction.elements; ++k) values[k] = value_of<T>(warp.operand(instruction, k + 1)[lane]);
    std::byte* to = port.pointer(lane);
    port.note(lane, to, instruction.is_atomic ? Access::kAtomicWrite : Access::kWrite,
              std::as_bytes(std::span(values)).data());
    std::memcpy(to, values.data(), bytes);
  });
}

template <class T, class Function>
void update(Warp& warp, const Instruction& instruction, Mask lanes) {
  Port port(warp, instruction, 1, sizeof(T));
  for_each_lane(lanes, [&](unsigned lane) {
    std::byte* place = port.pointer(lane);
    port.note(lane, place, Access::kAtomicWrite);
    T& value = *reinterpret_cast<T*>(place);
    const T old = value;
    value = Function{}(old, value_of<T>(warp.operand(instruction, 2)[lane]));
    warp.operand(instruction, 0)[lane] = word_of(old);
  });
}

// There is no atomic sum of floats, whose result would depend on the order.
template <class T>
void add_type(Opcodes& opcodes, char kind) {
  const std::string type = kind + std::to_string(8 * sizeof(T));
  opcodes["ld." + type] = {load<T>, 2};
  opcodes["st." + type] = {store<T>, 2};
  if (kind == 'f') return;
  const auto greater = [](T a, T b) { return std::max(a, b); };
  opcodes["atom.add." + type] = {update<std::make_unsigned_t<T>, std::plus<>>, 3};
  opcodes["atom.or." + type] = {update<T, std::bit_or<>>, 3};
  opcodes["atom.max." + type] = {update<T, std::remove_const_t<decltype(greater)>>, 3};
}

template <class... Signed>
void add_types(Opcodes& opcodes) {
  (add_type<Signed>(opcodes, 's'), ...);
  for (const char kind : {'u', 'b', 'f'}) (add_type<std::make_unsigned_t<Signed>>(opcodes, kind), ...);
}

template <int kSign>
void convert_shared(Warp& warp, const Instruction& instruction, Mask lanes) {
  const Word shift = kSign * reinterpret_cast<std::intptr_t>(warp.grid->shared.data());
  for_each_lane(
      lanes, [&](unsigned lane) { warp.operand(instruction, 0)[lane] = warp.operand(instruction, 1)[lane] + shift; });
}

}  // namespace

void add_memory(Opcodes& opcodes) {
  add_types<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(opcodes);
  opcodes["cvta.shared.u64"] = {convert_shared<1>, 2};
  opcodes["cvta.to.shared.u64"] = {convert_shared<-1>, 2};
}

}  // namespace ptx
