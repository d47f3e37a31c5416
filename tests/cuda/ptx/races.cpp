#include "tests/cuda/ptx/races.h"

#include <algorithm>

namespace ptx {
namespace {

constexpr unsigned kLaneBits = 5;
constexpr unsigned kThreadBits = 10;
// Device addresses are never used again, so the pages of freed arrays would pile up.
constexpr std::size_t kMostPages = 1U << 15U;

}  // namespace

void RaceFinder::begin_launch() {
  launched_ = ++now_;
  if (pages_.size() < kMostPages) return;
  pages_.clear();
  std::ranges::fill(recent_, Recent{});
}

void RaceFinder::begin_block(unsigned block) {
  block_ = block;
  block_began_ = ++now_;
}

void RaceFinder::pass_barrier() { block_synced_ = ++now_; }

RaceFinder::Page& RaceFinder::page_of(std::uintptr_t address) {
  const std::uintptr_t number = address / kPageBytes;
  Recent& recent = recent_[(number ^ number >> 12U) % 4096];
  if (recent.number != number) recent = {number, &pages_[number]};
  return *recent.page;
}

bool RaceFinder::come_before(const Users& users, std::uint32_t thread, std::uint32_t since) const {
  if (users.time < since) return true;
  const std::uint32_t differing = users.spread | (users.thread ^ thread);
  if (differing == 0) return true;
  if (differing >> kThreadBits != 0) return false;
  return users.time < block_synced_ ||
         (differing >> kLaneBits == 0 && users.time < warp_synced_[thread >> kLaneBits & 31U]);
}

bool RaceFinder::note(Cell& cell, Access access, std::uint32_t thread, std::uint32_t since) {
  const auto meets = [&](const Users& users) { return !come_before(users, thread, since); };
  const auto join = [&](Users& users) {
    users = {now_, thread, meets(users) ? users.spread | (users.thread ^ thread) : 0};
  };
  switch (access) {
    case Access::kRead:
      join(cell.readers);
      return meets(cell.writers) || meets(cell.atomic_writers);
    case Access::kRewrite:
      join(cell.readers);
      return meets(cell.atomic_writers);
    case Access::kAtomicRead:
      join(cell.atomic_readers);
      return meets(cell.writers);
    case Access::kAtomicWrite:
      join(cell.atomic_writers);
      return meets(cell.writers) || meets(cell.readers);
    case Access::kWrite:
      break;
  }
  const bool races =
      meets(cell.writers) || meets(cell.readers) || meets(cell.atomic_writers) || meets(cell.atomic_readers);
  cell.writers = {now_, thread, 0};
  return races;
}

bool RaceFinder::note(std::uintptr_t address, unsigned bytes, Access access, unsigned thread, bool is_shared) {
  const std::uint32_t since = is_shared ? block_began_ : launched_;
  thread |= block_ << kThreadBits;
  Page& page = page_of(address);
  const std::size_t word = address % kPageBytes / 4;
  auto& parts = page.bytes[word];
  if (!parts && bytes == 4) return note(page.words[word], access, thread, since);
  if (!parts) {
    parts = std::make_unique<std::array<Cell, 4>>();
    parts->fill(page.words[word]);
  }
  bool races = false;
  for (unsigned k = 0; k < bytes; ++k) races |= note((*parts)[address % 4 + k], access, thread, since);
  return races;
}

}  // namespace ptx
