#include <gmock/gmock.h>

#include "host/results/drape/looks.h"
#include "host/results/drape/prints.h"
#include "host/results/drape/stored_looks.h"
#include "host/results/drape/wardrobe.h"
#include "host/results/measures.h"
#include "host/results/render/png.h"
#include "sateen/error.h"
#include "tests/results/scratch_folder.h"

namespace sateen::testing {
namespace {

using render::Colour;
using ::testing::HasSubstr;

constexpr Colour kRed{1, 0, 0};
constexpr Colour kBlue{0, 0, 1};

class Looks : public ::testing::Test {
 protected:
  // Red above blue, and twice as tall as it is wide.
  Looks() { put_text(scratch / "a@2x.png", render::encode_png({1, 2, {255, 0, 0, 0, 0, 255}})); }

  OutfitLooks choose(const std::vector<std::string>& choices) { return choose_looks(outfit, choices, scratch.path()); }

  std::string refusal_of(const std::string& choice) {
    try {
      choose({choice});
    } catch (const Error& error) {
      return error.what();
    }
    return "no error";
  }

  ScratchFolder scratch;
  std::vector<std::string> warnings;
  std::filesystem::path skirt = SATEEN_SOURCE_DIR "/tests/results/drape/skirt.json";
  std::vector<Wearable> outfit = load_outfit({skirt, skirt}, warnings);
};

TEST_F(Looks, TheNarrowerChoiceWins) {
  const OutfitLooks looks = choose({"skirt_2:back=#00f", "back=#ff0000", "skirt_2:#808080", "gingham"});
  EXPECT_TRUE(looks.list.at(looks.garments[0].whole).texture);
  EXPECT_NEAR(looks.list.at(looks.garments[1].whole).colour.y, 0.2159, 1e-4);
  EXPECT_EQ(looks.list.at(looks.garments[0].panels.at("back")).colour, kRed);
  EXPECT_EQ(looks.list.at(looks.garments[1].panels.at("back")).colour, kBlue);
}

TEST_F(Looks, APictureStandsUprightOnTheWarpAndRepeatsAtItsWidth) {
  const render::Look look = choose({"a@2x.png@0.25"}).list.at(0);
  EXPECT_EQ(look.repeat, (Uv{0.25, 0.5}));
  EXPECT_EQ(look.at({0.125, 0.375}, 0), kRed);
  EXPECT_EQ(look.at({-0.125, -0.375}, 0), kBlue);
  EXPECT_NEAR(look.at({0.125, 0.375}, 10).x, 0.5, 0.005);
  EXPECT_EQ(choose({"a@2x.png"}).list.at(0).repeat[0], 0.2);
}

TEST_F(Looks, StripesRunAlongTheWarpInTheirOwnColours) {
  const render::Look look = choose({"stripes,#f00,#00f@0.1"}).list.at(0);
  for (const double v : {0.0, 0.03, 0.07}) {
    EXPECT_EQ(look.at({0.2, v}, 0), kRed);
    EXPECT_EQ(look.at({0.25, v}, 0), kBlue);
  }
  for (const Print& print : prints()) EXPECT_EQ(choose({std::string(print.name)}).list.at(0).repeat[0], print.width);
}

TEST_F(Looks, BadChoicesAreNamed) {
  put_text(scratch / "notes.png", "no picture");
  put_text(scratch / "cut.png", text_of(scratch / "a@2x.png").substr(0, 45));
  put_text(scratch / "wide.png", render::encode_png({8193, 1, std::vector<std::uint8_t>(std::size_t{3} * 8193)}));
  EXPECT_THAT(refusal_of("#12345"), HasSubstr("is no colour"));
  EXPECT_THAT(refusal_of("dots,red"), HasSubstr(R"("red" is no colour)"));
  EXPECT_THAT(refusal_of("gigham"), HasSubstr("one of gingham"));
  EXPECT_THAT(refusal_of("bak=dots"), HasSubstr(R"(--look bak=dots: there is no panel "bak")"));
  for (const char* choice : {"dots@0", "dots@", "dots@nan", "dots@2cm", "a@2x.png@11"}) {
    EXPECT_THAT(refusal_of(choice), HasSubstr("in metres, from 0.001 to 10"));
  }
  EXPECT_THAT(refusal_of("absent.png"), HasSubstr("absent.png"));
  EXPECT_THAT(refusal_of("notes.png"), HasSubstr("no PNG or JPEG"));
  EXPECT_THAT(refusal_of("cut.png"), HasSubstr("cut.png"));
  EXPECT_THAT(refusal_of("wide.png"), HasSubstr("8193 by 1"));
  outfit[1].pattern.reset();
  EXPECT_THAT(refusal_of("dots"), HasSubstr("skirt_2 has no UVs"));
}

// Two halves of a square of 2 m, mirrored about their seam. They share their UVs, where a side is 0.5 long.
SceneDescription mirrored_halves() {
  SceneDescription scene;
  scene.cloths.emplace_back().source.mesh = std::make_shared<Mesh>(Mesh{{{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {2, 2, 0}},
                                                                        {{0, 1, 2}, {3, 2, 1}},
                                                                        {{0, 0}, {0.5, 0}, {0, 0.5}},
                                                                        {{0, 1, 2}, {0, 2, 1}}});
  return scene;
}

TEST_F(Looks, ASewnMeshGetsTrueScaleWhateverTheUnitOfItsUvs) {
  const SceneDescription scene = mirrored_halves();
  write_looks(scratch.path(), looks_on(scene, choose({"dots", "a@2x.png@0.1"})));
  const render::Looks looks = read_looks(scratch.path(), *scene.cloths[0].source.mesh);
  ASSERT_EQ(looks.list.size(), 1);
  EXPECT_EQ(looks.list[0].repeat, (Uv{0.025, 0.05}));
  EXPECT_EQ(looks.list[0].texture->bytes(), text_of(scratch / "a@2x.png"));
  EXPECT_THAT(looks.of_triangle, ::testing::ElementsAre(0, 0));
}

TEST(Atlas, PartsHalvesThatShareTheirUvs) {
  const SceneDescription scene = mirrored_halves();
  const Atlas atlas = atlas_of(scene, *scene.cloths[0].source.mesh);
  const auto lies_before = [&](int axis) {
    const auto along = [&](const Uv& uv) { return uv[axis]; };
    return std::ranges::max(atlas[0], {}, along)[axis] < std::ranges::min(atlas[1], {}, along)[axis];
  };
  EXPECT_TRUE(lies_before(0) || lies_before(1));
}

}  // namespace
}  // namespace sateen::testing
