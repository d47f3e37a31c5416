// The gallery page, in pieces, so that it is written without being held. It works from a file, with no server.
#pragma once

#include "host/apps/batch/record.h"

namespace sateen::batch {

std::string_view gallery_head();
std::string gallery_entry(const Record& record);
std::string_view gallery_foot();

}  // namespace sateen::batch
