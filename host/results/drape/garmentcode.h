// A drape in the layout of GarmentCodeData (docs/commands.md).
#pragma once

#include "host/results/drape/stored_drape.h"

namespace sateen {

// Creates the folder if need be, and replaces files of the same names. `front` and `back` are the bytes of PNG files.
void write_garmentcode(const StoredDrape& drape, std::string_view front, std::string_view back,
                       const std::filesystem::path& folder);

}  // namespace sateen
