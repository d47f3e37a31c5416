// Hashes that are the same on every machine and in every release: seeds, shards and finished jobs depend on them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace sateen::batch {

// XXH64.
std::uint64_t digest(std::string_view bytes, std::uint64_t seed = 0);

// Of the contents; 0 for a file that cannot be read.
std::uint64_t file_digest(const std::filesystem::path& file);

}  // namespace sateen::batch
