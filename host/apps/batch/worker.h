#pragma once

#include <filesystem>

namespace sateen::batch {

// Carries out the order in `scratch`, as a process of its own. Jobs of a pack that it leaves without a record are then
// ordered one by one. Throws WriteError if the disk is full.
void work(const std::filesystem::path& scratch);

}  // namespace sateen::batch
