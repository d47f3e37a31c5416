// Writing OBJ files.
#pragma once

#include <iosfwd>
#include <string>

#include "host/formats/mesh_file.h"

namespace sateen {

// Enough significant digits for any double to read back unchanged.
inline constexpr int kExactDigits = 17;

// The name that a group has once it is written and read back: some characters cannot stand in an OBJ record.
std::string obj_group_name(std::string name);

// Writes numbers with `digits` significant digits. The caller checks the stream.
void write_obj(std::ostream& out, const Mesh& mesh, int digits);

}  // namespace sateen
