#include "host/apps/batch/plan.h"

#include <gmock/gmock.h>

#include <cmath>

#include "sateen/error.h"

namespace sateen::batch {
namespace {

using nlohmann::json;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Plan plan_of(const std::string& jobs, const std::string& defaults = "{}", const std::vector<std::string>& set = {}) {
  const auto glob = [](const std::string& pattern) {
    return pattern == "none" ? std::vector<std::string>{}
                             : std::vector<std::string>{"p/a_specification.json", "q/b\\c.json"};
  };
  Plan plan(R"({"defaults": )" + defaults + R"(, "jobs": [)" + jobs + "]}", "jobs.json", glob, set);
  plan.check();
  return plan;
}

std::string refusal_of(const std::string& jobs) {
  try {
    plan_of(jobs);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Jobs, TakeOnlyTheDefaultsOfTheirCommand) {
  const Plan plan =
      plan_of(R"({"name": "a", "garments": "a.json", "timeout": null},
                               {"name": "b", "command": "run", "scene": "b.json", "set": {"x": 2}})",
              R"({"command": "drape", "body": "b.obj", "timeout": 5, "set": {"x": 1, "y": 1, "z": 1}})", {"z=fine"});
  EXPECT_EQ(plan.job(0).settings, json::parse(R"({"command": "drape", "garments": ["a.json"], "body": "b.obj",
                                                   "set": {"x": 1, "y": 1, "z": "fine"}})"));
  EXPECT_EQ(plan.job(0).timeout, 0);
  EXPECT_FALSE(plan.job(1).settings.contains("body"));
  EXPECT_THAT(plan.job(1).overrides(), ElementsAre("x=2", "y=1", R"(z="fine")"));
  EXPECT_EQ(plan.job(1).timeout, 5);
}

TEST(Product, HasAJobForEachCombination) {
  const Plan plan = plan_of(R"({"each": {"file": {"glob": "*"}, "size": [0.01, 0.02],
                                         "who": [{"name": "tall", "path": "t.obj"}]},
                                "garments": "{file}", "body": "{who}", "resolution": "{size}",
                                "measurements": "{file.folder}/{file.name}{{}}.yaml"})");
  ASSERT_EQ(plan.size(), 4);
  EXPECT_THAT((std::array{plan.name(0), plan.name(1), plan.name(2), plan.name(3)}),
              ElementsAre("a-0.01-tall", "a-0.02-tall", "b_c-0.01-tall", "b_c-0.02-tall"));
  EXPECT_EQ(plan.job(1).settings, json::parse(R"({"command": "drape", "garments": ["p/a_specification.json"],
    "body": "t.obj", "resolution": 0.02, "measurements": "p/a{}.yaml"})"));
}

TEST(Ranges, HaveTheMeansOfTheirDistributions) {
  constexpr int kCount = 4000;
  const Plan plan = plan_of(R"({"each": {"n": {"count": 4000}}, "scene": "s", "set": {"u": {"uniform": [2, 4]},
    "l": {"log_uniform": [1, 100]}, "i": {"integer": [1, 6]}, "c": {"choice": [0, 0, 0, 1]}}})");
  std::array<double, 5> means{};
  for (int index = 0; index < kCount; ++index) {
    const json set = plan.job(index).settings["set"];
    const double uniform = set["u"].get<double>() - 3;
    const double logarithm = std::log10(set["l"].get<double>()) - 1;
    const std::array values{uniform, logarithm, set["i"].get<double>(), set["c"].get<double>(), uniform * logarithm};
    for (std::size_t kind = 0; kind < means.size(); ++kind) means[kind] += values[kind] / kCount;
  }
  const double margin = 4 / std::sqrt(kCount);  // standard deviations
  EXPECT_NEAR(means[0], 0, margin / std::sqrt(3));
  EXPECT_NEAR(means[1], 0, margin / std::sqrt(3));
  EXPECT_NEAR(means[2], 3.5, margin * std::sqrt(35.0 / 12));
  EXPECT_NEAR(means[3], 0.25, margin * std::sqrt(3.0 / 16));
  EXPECT_NEAR(means[4], 0, margin / 3);  // independent
}

TEST(Ranges, DependOnlyOnTheNameAndTheKey) {
  const Plan alone = plan_of(R"({"name": "a", "scene": "s", "set": {"y": {"uniform": [0, 1]}}})");
  const Plan among = plan_of(R"({"name": "b", "scene": "s"},
    {"name": "a", "scene": "t", "set": {"x": {"uniform": [0, 1]}, "y": {"uniform": [0, 1]}}})");
  EXPECT_EQ(alone.job(0).settings["set"]["y"], among.job(1).settings["set"]["y"]);
}

TEST(Shards, FollowFromTheNamesXxh64) {
  constexpr std::uint64_t kOfAbc = 0x44BC2CF5AD770999;  // as the xxhash package for Python gives it
  EXPECT_EQ(seed_of("abc"), kOfAbc >> 11U);
  for (int index = 0; index < 7; ++index)
    EXPECT_EQ((Shard{index, 7}.holds("abc")), index == static_cast<int>(kOfAbc % 7));
  for (const char* bad : {"7/7", "-1/7", "1", "0/0", "a/2", "/2", "1/2/3", ""})
    EXPECT_THROW(parse_shard(bad), Error) << bad;
}

TEST(Names, NeverLeaveTheFolder) {
  for (const char* name : {"..", ".", "../a", "/a", "a/b", "a\\b", ".sateen-batch", "a\nb", "", "Index.html",
                           "results.jsonl", "results-0-of-2.jsonl", "summary.json"}) {
    EXPECT_THAT(refusal_of(json{{"name", name}, {"scene", "s"}}.dump()), HasSubstr("jobs.0: name is")) << name;
  }
  EXPECT_THAT(refusal_of(json{{"name", std::string(256, 'a')}, {"scene", "s"}}.dump()), HasSubstr("255 bytes"));
  EXPECT_THAT(refusal_of(R"({"each": {"a": [".."]}, "scene": "s"})"), HasSubstr("plain name"));
  EXPECT_THAT(refusal_of(R"({"name": "a", "scene": "s", "export": "../a.png"})"), HasSubstr("plain name"));
}

TEST(Jobs, AreRefusedWithThePlaceAndTheFix) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"", "list the jobs"},
      {R"({"scene": "s"})", "name is missing"},
      {R"({"name": "a", "scene": "s", "timout": 1})", "timeout"},
      {R"({"name": "a", "scene": "s", "body": "b"})", "jobs.0.body"},
      {R"({"name": "a", "scene": "s", "memory": 8})", "jobs.0 (a): memory is 8"},
      {R"({"name": "a", "garments": "g"})", "body is missing"},
      {R"({"name": "a", "scene": "s"}, {"name": "a", "scene": "t"})", "jobs.1: the name \"a\" is also"},
      {R"({"each": {"size": [1]}, "scene": "{sise}"})", "size"},
      {R"({"each": {"a": {"glob": "none"}}, "scene": "s"})", "no file matches"},
      {R"({"name": "a", "scene": "s", "set": {"x": {"uniform": [2, 1]}}})", "[least, most]"},
      {R"({"each": {"a": {"count": 1e6}, "b": {"count": 1e6}}, "scene": "s"})", "over the limit of 10000000"}};
  for (const auto& [jobs, words] : cases) EXPECT_THAT(refusal_of(jobs), HasSubstr(words)) << jobs;
}

}  // namespace
}  // namespace sateen::batch
