#include <cstdint>

#include "sateen/error.h"
#include "tests/fuzz/fuzz.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    sateen::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  } catch (const sateen::Error& error) {
    sateen::fuzz::require(*error.what() != '\0', "a refusal gives its reason");
  }
  return 0;
}
