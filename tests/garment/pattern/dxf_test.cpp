// From a DXF file to its pieces.
#include <gmock/gmock.h>

#include <numbers>

#include "host/garment/cad/drawing.h"
#include "sateen/error.h"
#include "tests/garment/pattern/dxf_text.h"
#include "tests/results/scratch_folder.h"

namespace sateen::test {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pointwise;

class Dxf : public ::testing::Test {
 protected:
  cad::Style read(const std::string& text, const cad::StyleOptions& options = {}) {
    testing::put_text(folder / "a.dxf", text);
    return cad::read_style(folder / "a.dxf", options, warnings);
  }

  cad::Piece piece(const std::string& entities, const cad::StyleOptions& options = {}) {
    return read(dxf_file(dxf_block("A", entities)), options).pieces.at(0);
  }

  std::string refusal(const std::string& text, const cad::StyleOptions& options = {}) {
    try {
      read(text, options);
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  }

  testing::ScratchFolder folder;
  std::vector<std::string> warnings;
};

void expect_edges(const cad::Piece& piece, const std::vector<double>& millimetres) {
  std::vector<double> lengths(piece.edges.size());
  std::ranges::transform(piece.edges, lengths.begin(),
                         [](const cad::Polyline& edge) { return 1000 * cad::length_of(edge); });
  EXPECT_THAT(lengths, Pointwise(DoubleNear(0.05), millimetres));
}

TEST_F(Dxf, SewsOnTheSewingLineOfEitherStandard) {
  for (const int layer : {8, 14}) {
    const cad::Piece found =
        piece(dxf_box(1, {320, 220}) + dxf_box(layer, {300, 200}, {10, 10}) + dxf_box(8, {80, 90}, {50, 50}));
    expect_edges(found, {300, 200, 300, 200});
    EXPECT_EQ(found.lines.size(), 1);
  }
}

TEST_F(Dxf, FindsASewingLineThatIsDeepOpenOrInParts) {
  const std::string cut = dxf_box(1, {320, 280});
  expect_edges(piece(cut + dxf_box(14, {300, 205}, {10, 65})), {300, 205, 300, 205});
  const std::string crossing =
      dxf_line(14, {310, 0}, {310, 280}) + dxf_line(14, {0, 270}, {320, 270}) + dxf_line(14, {10, 0}, {10, 280});
  expect_edges(piece(cut + crossing), {300, 270, 300, 270});
  const cad::Piece parts = piece(cut + dxf_polyline(8, {{10, 10}, {310, 10}, {310, 270}}, false) +
                                 dxf_polyline(8, {{10, 10}, {10, 270}, {310, 270}}, false));
  expect_edges(parts, {300, 260, 300, 260});
  EXPECT_TRUE(parts.lines.empty());
}

TEST_F(Dxf, LeavesOutAScrapWithAWarning) {
  EXPECT_EQ(read(dxf_file(dxf_block("A", dxf_box(1, {300, 200})) + dxf_block("B", dxf_line(1, {0, 0}, {300, 0}))))
                .pieces.size(),
            1);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("piece B has no closed outline")));
}

TEST_F(Dxf, TakesAnAllowanceOffAllButTheFold) {
  const cad::Piece found = piece(dxf_box(1, {320, 220}) + dxf_line(6, {0, 0}, {0, 220}), {.allowance = 10});
  expect_edges(found, {310, 200, 310, 200});
  EXPECT_EQ(found.fold, 3);
}

TEST_F(Dxf, PartsEdgesAtNotchesOfAnyShape) {
  const std::string lines = dxf_box(1, {320, 220}) + dxf_box(14, {300, 200}, {10, 10});
  expect_edges(piece(lines + dxf_point(4, {110, 0}) + dxf_point(80, {320, 60}) + dxf_point(4, {10, 0})),
               {100, 200, 50, 150, 300, 200});
}

TEST_F(Dxf, ChainsAnOutlineOfLoosePartsThatIsOpenAlongItsMirrorLine) {
  const std::string parts = dxf_polyline(1, {{0, 200}, {300, 200}, {300, 0}}, false) + dxf_line(1, {0, 0}, {300, 0});
  const cad::Piece found = piece(parts + dxf_line(6, {0, 0}, {0, 200}) + dxf_line(7, {50, 50}, {90, 50}));
  EXPECT_NEAR(signed_area(cad::loop_of(found.edges)), 0.06, 1e-9);
  EXPECT_TRUE(found.fold);
  EXPECT_EQ(found.grain.value_or(Flat{}).x, 1);
}

TEST_F(Dxf, FollowsABulge) {
  const cad::Piece half_disc = piece("0\nLWPOLYLINE\n8\n1\n70\n1\n" + dxf_at({0, 0}) + dxf_at({400, 0}) + "42\n1\n");
  expect_edges(half_disc, {400, 200 * std::numbers::pi - 0.06});
  EXPECT_NEAR(cad::bounds_of(half_disc.edges)[1].y, 0.2, 1e-4);
}

TEST_F(Dxf, ReadsUnitsOrAsksForThem) {
  const std::string small = dxf_block("A", dxf_box(1, {20, 10}));
  expect_edges(read(dxf_file(small, dxf_text("UNITS: ENGLISH"))).pieces[0], {508, 254, 508, 254});
  expect_edges(read(dxf_file(small, ""), {.unit = 1}).pieces[0], {200, 100, 200, 100});
  EXPECT_THAT(warnings, ElementsAre());
  EXPECT_THAT(refusal(dxf_file(small, "")), HasSubstr("leaves its unit in doubt"));
  read(dxf_file(dxf_block("A", dxf_box(1, {300, 200})), ""));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("taken as millimetres")));
}

TEST_F(Dxf, NumbersEverySizeOfANestAsTheSample) {
  const std::string nest = dxf_file(dxf_block("A_S", dxf_text("Piece Name: A") + dxf_text("Size: S") +
                                                         dxf_box(1, {300, 200}) + dxf_point(4, {100, 0})) +
                                        dxf_block("A_L", dxf_text("Piece Name: A") + dxf_text("Size: L") +
                                                             dxf_polyline(1, {{330, 0}, {330, 210}, {0, 210}, {0, 0}})),
                                    dxf_text("Sample Size: S") + dxf_text("Units: METRIC"));
  expect_edges(read(nest).pieces.at(0), {100, 200, 200, 300, 200});
  const cad::Style large = read(nest, {.size = "L"});
  EXPECT_EQ(large.pieces.size(), 1);
  expect_edges(large.pieces[0], {110, 220, 210, 330, 210});
  EXPECT_THAT(refusal(nest, {.size = "XL"}), HasSubstr("no size \"XL\""));
}

TEST_F(Dxf, GradesByARuleTable) {
  testing::put_text(folder / "a.rul",
                    "UNITS: METRIC\nSAMPLE SIZE: 10\nSIZE LIST: 8 10 12\nRULE: DELTA 1 0,0 0,0 0,0\nRULE: DELTA "
                    "2\n-20.0, 0 0,0\n25.0, 0\nEND\n");
  const std::string rules =
      dxf_text("# 1", {0, 0}) + dxf_text("# 2", {300, 0}) + dxf_text("# 2", {300, 200}) + dxf_text("# 1", {0, 200});
  const std::string outline = dxf_polyline(1, {{0, 0}, {150, 0}, {300, 0}, {300, 200}, {0, 200}});
  expect_edges(piece(outline + rules), {300, 200, 300, 200});
  const cad::Piece large = piece(outline + rules, {.size = "12"});
  expect_edges(large, {325, 200, 325, 200});
  EXPECT_NEAR(large.edges[0][1].x, 0.1625, 1e-6);
  expect_edges(piece(outline + rules + dxf_text("Size: 8") + dxf_text("#8 zip"), {.size = "12"}), {345, 200, 345, 200});
  testing::put_text(folder / "a.rul",
                    "UNITS: ENGLISH\nSAMPLE SIZE: S\nSIZE LIST: S M\nRULE: DELTA 1 0,0 0,0\nRULE: DELTA 2 0,0 1,0\n");
  expect_edges(piece(outline + rules, {.size = "M"}), {325.4, 200, 325.4, 200});
}

TEST_F(Dxf, SaysWhatIsWrongWithAFile) {
  const std::string good = dxf_file(dxf_block("A", dxf_box(1, {300, 200})));
  EXPECT_THAT(refusal(good.substr(0, good.size() / 2)), HasSubstr("cut short"));
  EXPECT_THAT(refusal(""), HasSubstr("no DXF"));
  EXPECT_THAT(refusal(dxf_file("", dxf_box(1, {300, 200}))), HasSubstr("no block with an outline"));
  EXPECT_THAT(refusal(dxf_file(dxf_block("A", dxf_line(1, {0, 0}, {300, 300})))),
              HasSubstr("piece A has no closed outline"));
}

TEST_F(Dxf, KeepsANameAsTextInTheDrawing) {
  const cad::Style style = read(dxf_file(dxf_block("<b>&\xE4", dxf_box(1, {300, 200}))));
  EXPECT_THAT(cad::draw_pieces(style), HasSubstr(">&#60;b&#62;&#38;\uFFFD</text>"));
}

TEST(RealDxf, HasThePiecesThatItsMakersExported) {
  const char* const data = std::getenv("SATEEN_DATA");
  if (data == nullptr) GTEST_SKIP() << "SATEEN_DATA is not set";
  std::vector<std::string> warnings;
  const auto pieces = [&](const char* name) {
    return cad::read_style(fmt::format("{}/dxf/{}.dxf", data, name), {}, warnings).pieces;
  };
  EXPECT_EQ(pieces("trousers_aama").size(), 11);
  EXPECT_EQ(pieces("top_astm").size(), 5);
  EXPECT_EQ(pieces("skirt_aama").size(), 2);
  // One shirt in both standards, whose sewing lines are on different layers.
  const std::vector<cad::Piece> astm = pieces("shirt_astm");
  ASSERT_EQ(astm.size(), 17);
  for (const cad::Piece& piece : pieces("shirt_aama")) {
    const auto other = std::ranges::find(astm, piece.name, &cad::Piece::name);
    ASSERT_NE(other, astm.end());
    EXPECT_NEAR(signed_area(cad::loop_of(piece.edges)), signed_area(cad::loop_of(other->edges)), 1e-5) << piece.name;
  }
}

}  // namespace
}  // namespace sateen::test
