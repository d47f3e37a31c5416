#include "host/engine/sections.h"

#include <gmock/gmock.h>

#include "sateen/error.h"

namespace sateen::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

struct Early {
  int a = 0;
  SATEEN_FIELDS(a)
};
struct Grown {
  int b = 7;
  int a = 0;
  SATEEN_FIELDS(b, a)
};
struct Widened {
  double a = 0;
  SATEEN_FIELDS(a)
};

std::string sample() {
  Sections sections;
  sections.put("records", std::vector<Early>{{1}, {2}});
  sections.put("widened", Widened{3});
  sections.put("texts", std::vector<std::string>{"", "warp"});
  sections.put("flag", true);
  return sections.encode();
}

TEST(Sections, WhatALaterReleaseAddsKeepsItsDefault) {
  const Sections sections = Sections::decode(sample());
  std::vector<Grown> records;
  sections.get("records", records);
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(records[1].a, 2);
  EXPECT_EQ(records[1].b, 7);
  double absent = 0.5;
  sections.get("absent", absent);
  EXPECT_EQ(absent, 0.5);
  std::vector<std::string> texts;
  sections.get("texts", texts);
  EXPECT_THAT(texts, ElementsAre("", "warp"));
}

TEST(Sections, ThoseOfALaterReleaseAreRefused) {
  std::string bytes = sample();
  Early early;
  EXPECT_THAT([&] { Sections::decode(bytes).get("widened", early); }, ThrowsMessage<Error>(HasSubstr("newer release")));
  bytes[8] = 3;
  EXPECT_THAT([&] { Sections::decode(bytes); }, ThrowsMessage<Error>(HasSubstr("version 3")));
}

TEST(Sections, EveryCutAndEveryFlippedBitIsNoticed) {
  const std::string whole = sample();
  for (std::size_t at = 0; at < whole.size(); ++at) {
    EXPECT_THROW(Sections::decode(whole.substr(0, at)), Error) << at;
    for (int bit = 0; bit < 8; ++bit) {
      std::string damaged = whole;
      damaged[at] = static_cast<char>(damaged[at] ^ (1 << bit));
      EXPECT_THROW(Sections::decode(damaged), Error) << at;
    }
  }
}

}  // namespace
}  // namespace sateen::testing
