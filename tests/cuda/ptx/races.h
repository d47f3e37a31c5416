// Finds two accesses to one byte that nothing orders, of which one writes and one is not atomic.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

namespace ptx {

// A kRewrite stores what is there already. Any number of threads may set a flag so, and readers cannot tell.
enum class Access : std::uint8_t { kRead, kWrite, kRewrite, kAtomicRead, kAtomicWrite };

// Blocks come one after another, and a block's warps in any order.
class RaceFinder {
 public:
  void begin_launch();
  void begin_block(unsigned block);
  void pass_barrier();
  // All lanes of the warp have met, with an order on memory.
  void pass_warp_sync(unsigned warp) { warp_synced_.at(warp) = ++now_; }

  // Of 1 or 2 bytes, or an aligned word of 4. `thread` counts within its block. Returns whether it races.
  bool note(std::uintptr_t address, unsigned bytes, Access access, unsigned thread, bool is_shared);

 private:
  // The threads that last did something to a place. Where they are several, `spread` has the bits in which they differ.
  struct Users {
    std::uint32_t time = 0;
    std::uint32_t thread = 0;
    std::uint32_t spread = 0;
  };
  struct Cell {
    Users writers, readers, atomic_writers, atomic_readers;
  };
  static constexpr unsigned kPageBytes = 1024;
  struct Page {
    std::array<Cell, kPageBytes / 4> words{};
    std::array<std::unique_ptr<std::array<Cell, 4>>, kPageBytes / 4> bytes{};  // once a part of a word is used
  };
  struct Recent {
    std::uintptr_t number = 0;
    Page* page = nullptr;
  };

  Page& page_of(std::uintptr_t address);
  [[nodiscard]] bool come_before(const Users& users, std::uint32_t thread, std::uint32_t since) const;
  bool note(Cell& cell, Access access, std::uint32_t thread, std::uint32_t since);

  std::uint32_t now_ = 0;
  std::uint32_t launched_ = 0;
  std::uint32_t block_began_ = 0;
  std::uint32_t block_synced_ = 0;
  std::array<std::uint32_t, 32> warp_synced_{};
  std::uint32_t block_ = 0;
  std::unordered_map<std::uintptr_t, Page> pages_;
  std::vector<Recent> recent_ = std::vector<Recent>(4096);
};

}  // namespace ptx
