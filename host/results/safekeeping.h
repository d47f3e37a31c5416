// What keeps a user's files: no output replaces an input, and no result is trusted unless it is whole.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace sateen {

// Throws if `output` is, by whatever name, one of the inputs or a file of any result.
void require_spared(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs = {});

// The first of a folder's files that is missing, or shows that it was cut short.
std::optional<std::string> damaged_file(const std::filesystem::path& folder, std::span<const std::string> files);

}  // namespace sateen
