#include "host/formats/npy.h"

#include <gmock/gmock.h>

#include "sateen/error.h"
#include "tests/results/scratch_folder.h"

namespace sateen::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using namespace std::string_literals;

// The header as numpy.save writes it.
std::string numpy_header(const std::string& type, const std::string& shape, const std::string& fortran = "False") {
  std::string header =
      "\x93NUMPY\x01\x00v\x00{'descr': '"s + type + "', 'fortran_order': " + fortran + ", 'shape': " + shape + ", }";
  header.resize(127, ' ');
  return header + '\n';
}

TEST(Npy, WritesTheBytesThatNumPyWrites) {
  const ScratchFolder scratch;
  NpyWriter<float> floats(scratch / "floats.npy", {1, 2});
  floats.append(std::vector<float>{1, -2});
  floats.close();
  EXPECT_EQ(text_of(scratch / "floats.npy"), numpy_header("<f4", "(1, 1, 2)") + "\0\0\x80\x3f\0\0\0\xc0"s);

  NpyWriter<std::int32_t> integers(scratch / "integers.npy", {});
  integers.append(std::vector{258, -1}, 2);
  integers.close();
  EXPECT_EQ(text_of(scratch / "integers.npy"), numpy_header("<i4", "(2,)") + "\2\1\0\0\xff\xff\xff\xff"s);
}

TEST(Npy, ReadsAnyRowAndNoneBeyond) {
  const ScratchFolder scratch;
  NpyWriter<float> writer(scratch / "a.npy", {2});
  writer.append(std::vector<float>{1, 2, 3, 4, 5, 6}, 3);
  EXPECT_THROW(writer.append(std::vector<float>{7}), Error);
  writer.close();

  NpyReader<float> reader(scratch / "a.npy");
  EXPECT_THAT(reader.shape(), ElementsAre(3, 2));
  EXPECT_THAT(reader.read(2), ElementsAre(5, 6));
  EXPECT_THAT(reader.read(0), ElementsAre(1, 2));
  EXPECT_THAT([&] { return reader.read(3); }, ThrowsMessage<Error>(HasSubstr("only 3 rows")));
}

TEST(Npy, RowsMayBeEmpty) {
  const ScratchFolder scratch;
  NpyWriter<float> writer(scratch / "a.npy", {0, 7});
  writer.append({}, 2);
  writer.close();
  NpyReader<float> reader(scratch / "a.npy");
  EXPECT_THAT(reader.shape(), ElementsAre(2, 0, 7));
  EXPECT_TRUE(reader.read(1).empty());
}

TEST(Npy, NamesWhatIsWrongWithAFile) {
  const ScratchFolder scratch;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "not a .npy file"},
      {numpy_header("<f4", "(1,)").substr(0, 40), "cut off within its header"},
      {numpy_header("<f4", "(2, 1)") + "1234567", "cut off"},
      {numpy_header("<f4", "(4294967296, 4294967296)") + "1234", "cut off"},
      {numpy_header("<f8", "(0,)"), "type <f4"},
      {numpy_header("<f4", "(0,)", "True"), "C order"},
      {numpy_header("<f4", "(-1,)"), "not an array"}};
  for (const auto& [bytes, complaint] : cases) {
    put_text(scratch / "a.npy", bytes);
    EXPECT_THAT([&] { NpyReader<float>(scratch / "a.npy"); }, ThrowsMessage<Error>(HasSubstr(complaint)));
  }
}

}  // namespace
}  // namespace sateen::testing
