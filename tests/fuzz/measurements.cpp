#include "host/garment/pattern/measurements.h"

#include <cmath>

#include "tests/fuzz/fuzz.h"

void sateen::fuzz::try_input(std::string_view bytes) {
  for (const auto& [name, value] : load_measurements(scratch_file("input.yaml", bytes))) {
    require(!name.empty() && std::isfinite(value), "a measurement has a name and a finite value");
  }
}
