// What a fuzz target defines, and what it may use.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sateen::fuzz {

// Each target defines this. It may refuse the input with a sateen::Error; any other way out is a fault.
void try_input(std::string_view bytes);

// For what must hold of an input that is accepted.
void require(bool holds, const char* law);

// Writes a file, for a reader that takes only a path, into a folder that lasts as long as the program.
std::filesystem::path scratch_file(const std::string& name, std::string_view bytes);

}  // namespace sateen::fuzz
