#include "tests/cuda/runtime/arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>

#include "tests/cuda/runtime/machine.h"

namespace checked_cuda {
namespace {

constexpr std::size_t kArenaBytes = std::size_t{128} << 30U;  // of addresses only
constexpr std::size_t kGuardBytes = std::size_t{64} << 10U;   // a whole number of pages on any system
constexpr std::size_t kAlignment = 64;
// As a float it is -4e8, and as an index it is far outside any array.
constexpr int kRubbish = 0xCD;

std::size_t rounded_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

// A kernel has no caller to return an error to.
[[noreturn]] void die(const char* reason) {
  std::fprintf(stderr, "checking runtime: %s\n", reason);
  std::abort();
}

std::byte* map_unreadable(std::byte* at, std::size_t bytes) {
  void* pages = mmap(at, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0), -1, 0);
  if (pages == MAP_FAILED) die("cannot reserve addresses for device memory; is `ulimit -v` set?");
  return static_cast<std::byte*>(pages);
}

void protect(std::byte* pages, std::size_t bytes, int access) {
  if (mprotect(pages, bytes, access) != 0) die("mprotect failed");
}

// Older C libraries can allocate a key on other processors, but not switch it.
int allocate_key() {
  const int key = pkey_alloc(0, 0);
  return key >= 0 && pkey_set(key, PKEY_DISABLE_ACCESS) == 0 ? key : -1;
}

bool is_rubbish(const std::byte* begin, const std::byte* end) {
  return std::all_of(begin, end, [](std::byte value) { return value == std::byte{kRubbish}; });
}

}  // namespace

// Never destroyed, as an executor may outlive any other static.
Arena& Arena::instance() {
  static auto* const arena = new Arena;
  return *arena;
}

Arena::Arena() : base_(map_unreadable(nullptr, kArenaBytes)), next_(base_ + kGuardBytes), key_(allocate_key()) {
  struct sigaction handler{};
  handler.sa_sigaction = on_fault;
  handler.sa_flags = SA_SIGINFO;
  if (sigaction(SIGSEGV, &handler, &earlier_handler_) != 0) die("sigaction failed");
}

void* Arena::allocate(std::size_t bytes, int device) {
  const std::size_t aligned_bytes = rounded_up(bytes, kAlignment);
  const std::size_t page_bytes = rounded_up(kAlignment + aligned_bytes, getpagesize());
  if (page_bytes + kGuardBytes > static_cast<std::size_t>(base_ + kArenaBytes - next_)) return nullptr;
  const bool keyed = key_ >= 0 && machine.protection_keys;
  const Block block{next_, page_bytes, next_ + page_bytes - aligned_bytes, bytes, device, keyed};
  next_ += page_bytes + kGuardBytes;
  protect(block.pages, page_bytes, PROT_READ | PROT_WRITE);
  std::memset(block.pages, kRubbish, page_bytes);
  // Unlike its guards in this, a closed block is not merged with them, only to be split off again at the next wait.
  if (madvise(block.pages, page_bytes, MADV_DONTDUMP) != 0) die("madvise failed");
  if (!keyed) protect(block.pages, page_bytes, PROT_NONE);
  if (keyed && pkey_mprotect(block.pages, page_bytes, PROT_READ | PROT_WRITE, key_) != 0) die("pkey_mprotect failed");
  blocks_.emplace(block.pages, block);
  bytes_in_use_ += bytes;
  return block.data;
}

bool Arena::free(void* memory) {
  const Block* found = block_near(memory);
  if (!found || found->data != memory) return false;
  const Block block = *found;
  blocks_.erase(block.pages);
  bytes_in_use_ -= block.bytes;
  map_unreadable(block.pages, block.page_bytes);
  return true;
}

bool Arena::covers(const void* address) const { return address >= base_ && address < base_ + kArenaBytes; }

bool Arena::holds(const void* memory, std::size_t bytes, int device) const {
  const Block* block = block_near(memory);
  if (!block || block->device != device || memory < block->data) return false;
  const auto offset = static_cast<std::size_t>(static_cast<const std::byte*>(memory) - block->data);
  return offset <= block->bytes && bytes <= block->bytes - offset;
}

void Arena::open() { set_open(true); }

void Arena::close() {
  for (const auto& [pages, block] : blocks_) {
    if (!margins_are_intact(block)) die("a kernel wrote outside the bounds of an allocation");
  }
  set_open(false);
}

// A key opens all its pages with one instruction. With 130 arrays of 40 kB, mprotect took 1.5 ms per wait.
void Arena::set_open(bool open) {
  is_open_ = open;
  if (key_ >= 0 && pkey_set(key_, open ? 0 : PKEY_DISABLE_ACCESS) != 0) die("pkey_set failed");
  for (const auto& [pages, block] : blocks_) {
    if (!block.keyed) protect(block.pages, block.page_bytes, open ? PROT_READ | PROT_WRITE : PROT_NONE);
  }
}

// Alignment leaves a few bytes before the guard, and there is no guard directly in front.
bool Arena::margins_are_intact(const Block& block) {
  return is_rubbish(block.data - kAlignment, block.data) &&
         is_rubbish(block.data + block.bytes, block.pages + block.page_bytes);
}

// The block whose pages, or the guard after them, hold the address.
const Arena::Block* Arena::block_near(const void* address) const {
  const auto after = blocks_.upper_bound(static_cast<const std::byte*>(address));
  if (after == blocks_.begin()) return nullptr;
  const Block& block = std::prev(after)->second;
  return address < block.pages + block.page_bytes + kGuardBytes ? &block : nullptr;
}

const char* Arena::explain_fault(const void* address) const {
  if (!is_open_) return "the host touched device memory";
  return block_near(address) ? "a kernel went outside the bounds of an allocation"
                             : "queued work used memory that is freed, or was never allocated";
}

// Any other fault goes back to the earlier handler, when its instruction runs again.
void Arena::on_fault(int signal, siginfo_t* info, void* /*context*/) {
  const Arena& arena = instance();
  if (arena.covers(info->si_addr)) die(arena.explain_fault(info->si_addr));
  sigaction(signal, &arena.earlier_handler_, nullptr);
}

}  // namespace checked_cuda
