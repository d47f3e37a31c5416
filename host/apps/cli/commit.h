#pragma once

namespace sateen::cli {

// Of the checkout that was built, with "-dirty" if tracked files had changed; or "unknown". commit.cmake defines it.
const char* commit();

}  // namespace sateen::cli
