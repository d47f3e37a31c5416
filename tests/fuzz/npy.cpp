#include "host/formats/npy.h"

#include "tests/fuzz/fuzz.h"

void sateen::fuzz::try_input(std::string_view bytes) {
  NpyReader<float> reader(scratch_file("input.npy", bytes));
  require(reader.read_all().size() * sizeof(float) < bytes.size(), "values come from the file");
  if (reader.shape().front() == 0) return;
  require(reader.read(reader.shape().front() - 1).size() * sizeof(float) < bytes.size(), "so does the last row");
}
