#include "host/formats/obj.h"

#include <locale>
#include <sstream>

#include "tests/scene/file/support.h"

namespace sateen {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kPoints = "v 0 0 0\nv 1 0 0\nv 0 1.5 0\n";

class Obj : public ::testing::Test {
 protected:
  Mesh read(std::string_view bytes) { return read_mesh(scratch.write("mesh.obj", bytes), warnings); }
  Mesh read_after_points(std::string_view rest) { return read(std::string(kPoints).append(rest)); }

  void expect_the_triangle(std::string_view bytes) {
    SCOPED_TRACE(bytes);
    const Mesh mesh = read(bytes);
    ASSERT_EQ(mesh.points.size(), 3U);
    EXPECT_EQ(xyz(mesh.points[2]), (Xyz{0, 1.5, 0}));
    EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 2}));
    EXPECT_TRUE(warnings.empty());
  }

  // Triangles that all face +z and add up to the polygon's area cover it exactly once.
  void expect_cover(std::string_view bytes, double area) {
    const Mesh mesh = read(bytes);
    double sum = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
      const double part = cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a]).z / 2;
      EXPECT_GT(part, 0);
      sum += part;
    }
    EXPECT_NEAR(sum, area, 1e-12);
  }

  Scratch scratch;
  std::vector<std::string> warnings;
};

TEST_F(Obj, KeepsVertexOrderUnusedVerticesAndUvSeams) {
  const Mesh mesh =
      read_after_points("v 9 9 9\nv 1 0 0\nvt 0 0\nvt 1 0\nvt 0 1\nvt .5 .25\nf 1/1 2/2 3/3\nf 3/4 5/2 1/1");
  ASSERT_EQ(mesh.points.size(), 5U);
  EXPECT_EQ(xyz(mesh.points[3]), (Xyz{9, 9, 9}));
  EXPECT_EQ(mesh.uvs[3], (Uv{0.5, 0.25}));
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 2}, Triangle{2, 4, 0}));
  EXPECT_THAT(mesh.uv_triangles, ElementsAre(Triangle{0, 1, 2}, Triangle{3, 1, 0}));
}

TEST_F(Obj, ReadsTheSameInAnyEncodingAndLineEnding) {
  expect_the_triangle("\xEF\xBB\xBFv 0 0 0\r\nv 1 0 0\r\nv 0 1.5 0\r\nf 1 2 3\r\n");
  expect_the_triangle("v 0 0 0\rv 1 0 0\rv 0 1.5 0\rf 1 2 3");
  for (const bool big_endian : {false, true}) {
    const std::string bytes = utf16_bytes(u"v 0 0 0\r\nv 1 0 0\r\nv 0 1.5 0\r\nf 1 2 3", big_endian);
    expect_the_triangle(bytes);
    EXPECT_THAT(error_of([&] { read(bytes.substr(2)); }), HasSubstr("save it as UTF-8"));
    EXPECT_THAT(error_of([&] { read(bytes + 'x'); }), HasSubstr("not UTF-16"));
  }
}

TEST_F(Obj, ReadsTheSameInAnyExportersDialect) {
  expect_the_triangle("v 0 0 0 1\nv 1 0 0 0.2 0.3 0.4\n  v\t+0.  15E-001 .0 # top\nf 1// 2// 3//");
  expect_the_triangle("# C:\\meshes\\\nv 0 0 0\nv 1 0 0\nv 0 \\\n1.5 0\nvn 0 0 1\nf 1//1 2//1\\\r\n3//1 \\");
  expect_the_triangle("mtllib a b.mtl\no x\nv 0 0 0\nv 1 0 0\nv 0 1.5 0\ng y\ns off\nf -3 -2 -1");
  expect_the_triangle("f 1 2 3\nv 0 0 0\nv 1 0 0\nv 0 1.5 0");
}

TEST_F(Obj, CountsNegativeIndicesFromTheVerticesSoFar) {
  EXPECT_THAT(read_after_points("f -3 -2 -1\nv 1 1 0\nf -1 -2 -3").triangles,
              ElementsAre(Triangle{0, 1, 2}, Triangle{3, 2, 1}));
}

TEST_F(Obj, CoversAConcavePolygonOnceFromAnyFirstCorner) {
  for (int first = 0; first < 8; ++first) {
    std::string text = "v 0 0 0\nv 3 0 0\nv 3 2 0\nv 2 2 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nf";
    for (int k = 0; k < 8; ++k) text += " " + std::to_string(1 + (first + k) % 8);
    expect_cover(text, 5);
  }
}

TEST_F(Obj, LeavesAPolygonsHoleOpen) {
  expect_cover("v 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nv 1 1 0\nv 1 2 0\nv 2 2 0\nv 2 1 0\nf 1 2 3 4 1 5 6 7 8 5", 8);
}

TEST_F(Obj, MakesNoSliverOfCornersInALine) {
  expect_cover("v 0 0 0\nv 1 0 0\nv 2 0 0\nv 1 1 0\nf 1 2 3 4\nf 2 3 4 1\nf 3 4 1 2\nf 4 1 2 3", 4);
}

TEST_F(Obj, GroupsFacesByGroupOrElseByObject) {
  const Mesh mesh = read_after_points(
      "f 1 2 3\no shirt\nf 1 2 3\ng unused\ng left  cuff\nf 1 2 3\no belt\nf 1 2 3\ng left cuff\no sock\nf 1 2 3");
  EXPECT_THAT(mesh.group_names, ElementsAre("default", "shirt", "left cuff", "belt"));
  EXPECT_THAT(mesh.triangle_groups, ElementsAre(0, 1, 2, 3, 2));
  const Mesh plain = read_after_points("g\nf 1 2 3");
  EXPECT_TRUE(plain.group_names.empty() && plain.triangle_groups.empty());
}

TEST_F(Obj, WritesGroupsThatReadBackWhateverTheirNames) {
  Mesh mesh = read_after_points("g a\nf 1 2 3\ng b\nf 1 2 3\ng a\nf 1 2 3");
  mesh.group_names = {" yoke  #2\\", "v\nneck"};
  std::ostringstream out;
  write_obj(out, mesh, 9);
  const Mesh copy = read(out.str());
  EXPECT_THAT(copy.group_names, ElementsAre("_yoke __2_", "v_neck"));
  EXPECT_THAT(copy.triangle_groups, ElementsAre(0, 1, 0));
}

TEST_F(Obj, WarnsOnceOfEachKindOfSkippedRecord) {
  EXPECT_EQ(read_after_points("l 1 2\nl 2 3\nstitch 1 2 3 0.5\nf 1 2 3").triangles.size(), 1U);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("mesh.obj:4: \"l\""), HasSubstr("mesh.obj:6: \"stitch\"")));
}

TEST_F(Obj, ReadsPastAHeaderThatLostItsCommentMarks) {
  EXPECT_EQ(read_after_points("# Object\ndress-v2.obj\n# Vertices\n: 3\nf 1 2 3").triangles.size(), 1U);
}

TEST_F(Obj, DropsUvsThatOnlySomeFacesHaveAndSaysSo) {
  const Mesh mesh = read_after_points("vt 0 0\nf 1/1 2/1 3/1\nf 3 2 1");
  EXPECT_TRUE(mesh.uvs.empty() && mesh.uv_triangles.empty());
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("mesh.obj:6: this face has no UVs")));
}

TEST_F(Obj, NamesTheLineAndValueOfAFault) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"v 0,5 0 0", "\"0,5\" has a comma; use a decimal point"},
      {"v 0 nan 0", "\"nan\" is not a finite number"},
      {"v 0 1e39 0", "\"1e39\" is not a finite number"},
      {"v 0 1.2.3 0", "\"1.2.3\" is not a finite number"},
      {"v 0 1.#QNAN 0 0", "\"1.#QNAN\" is not a finite number"},
      {"v 0 0 -1.#IND", "\"-1.#IND\" is not a finite number"},
      {"vt 0 inf", "\"inf\" is not a finite number"},
      {"v 1 2", "a vertex has 2 numbers"},
      {"v1 2 3", "\"v1\" is not an OBJ keyword"},
      {"f 1 2", "a face has 2 corners"},
      {"f 0 1 2", "\"0\" is not an index"},
      {"f 1 2 3.5", "\"3.5\" is not an index"},
      {"f 1 2 99999999999", "\"99999999999\" is not an index"},
      {"f 1 2 4", "a face uses vertex 4, but the file has 3"},
      {"f 1 2 -4", "index -4 counts back too far"},
      {"f 1/1 2/1 3/2\nvt 0 0", "a face uses UV 2, but the file has 1"},
      {std::string("v 0\0", 4), "a zero byte"}};
  for (const auto& fault : faults) {
    EXPECT_THAT(error_of([&] { read_after_points(fault.first); }), HasSubstr("mesh.obj:4: " + fault.second));
  }
}

TEST_F(Obj, NoticesWhereItShowsThatAFileWasCutShort) {
  std::string strip;
  for (int k = 0; k < 60; ++k) strip += "v " + std::to_string(k / 2) + " " + std::to_string(k % 2) + " 0\n";
  for (int k = 1; k <= 58; ++k) {
    strip += "f " + std::to_string(k) + " " + std::to_string(k + 1) + " " + std::to_string(k + 2) + "\n";
  }
  const auto up_to = [&](const std::string& end) { return strip.substr(0, strip.find(end) + end.size()); };
  EXPECT_EQ(read(up_to("f 58 59 60")).triangles.size(), 58U);
  EXPECT_THAT(warnings, ::testing::IsEmpty());
  EXPECT_THAT(error_of([&] { read(up_to("f 58 59 6")); }), HasSubstr("mesh.obj:118: cut off"));
  EXPECT_THAT(error_of([&] { read(up_to("f 8 9 10")); }), HasSubstr("50 of its 60 vertices are in no face"));
  read(up_to("f 8 9 10\n"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("cut short")));
}

TEST_F(Obj, SaysWhyAFileCannotBeRead) {
  const auto error_for = [&](const std::filesystem::path& file) {
    return error_of([&] { read_mesh(file, warnings); });
  };
  std::filesystem::create_directory(scratch.folder() / "folder.obj");
  EXPECT_THAT(error_for(scratch.folder() / "absent.obj"), HasSubstr("absent.obj: cannot read"));
  EXPECT_THAT(error_for(scratch.folder() / "folder.obj"), HasSubstr("folder.obj: cannot read"));
  EXPECT_THAT(error_for(scratch.write("empty.obj", "")), HasSubstr("empty.obj: the file has no vertices"));
  EXPECT_THAT(error_for(scratch.write("mesh.fbx", kPoints)), HasSubstr("export it as OBJ"));
  EXPECT_EQ(error_for(scratch.write("UPPER.OBJ", kPoints)), "no error");
}

TEST_F(Obj, WritesTheDigitsAskedForInAnyLocale) {
  struct DecimalComma : std::numpunct<char> {
   protected:
    [[nodiscard]] char do_decimal_point() const override { return ','; }
  };
  const Mesh mesh{{{1.0 / 3, 0, -2}, {1e-7, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}, {{0.5, 0}, {1, 1}}, {{1, 0, 1}}};
  std::ostringstream out;
  out.imbue(std::locale(out.getloc(), new DecimalComma));
  write_obj(out, mesh, 9);
  EXPECT_EQ(out.str(), "v 0.333333333 0 -2\nv 1e-07 0 0\nv 0 1 0\nvt 0.5 0\nvt 1 1\nf 1/2 2/1 3/2\n");
}

TEST_F(Obj, ExactCopyReadsBackUnchanged) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> number(0, 10);
  Mesh mesh;
  for (int k = 0; k < 300; ++k) mesh.points.push_back({number(random), -number(random), 5e-324 * k});
  std::ostringstream out;
  write_obj(out, mesh, kExactDigits);
  const Mesh copy = read(out.str());
  ASSERT_EQ(copy.points.size(), mesh.points.size());
  for (std::size_t k = 0; k < mesh.points.size(); ++k) EXPECT_EQ(xyz(copy.points[k]), xyz(mesh.points[k]));
}

}  // namespace
}  // namespace sateen
