#include "host/apps/batch/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fstream>
#include <vector>

namespace sateen::batch {

std::uint64_t digest(std::string_view bytes, std::uint64_t seed) { return XXH64(bytes.data(), bytes.size(), seed); }

std::uint64_t file_digest(const std::filesystem::path& file) {
  XXH64_state_t state;
  XXH64_reset(&state, 0);
  std::ifstream in(file, std::ios::binary);
  std::vector<char> block(std::size_t{1} << 16U);
  while (in) {
    in.read(block.data(), std::ssize(block));
    XXH64_update(&state, block.data(), in.gcount());
  }
  return in.eof() ? XXH64_digest(&state) : 0;
}

}  // namespace sateen::batch
