// The commands, apart from the parsing of their arguments. Each throws Error for bad input.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/export/export.h"
#include "host/simulation/engine.h"

namespace sateen::cli {

enum class Exit : std::uint8_t { kDone = 0, kFailed = 1, kBadInput = 2 };

struct RunArguments {
  std::string scene;
  std::string out;
  bool overwrite = false;
  bool resume = false;
  std::optional<double> checkpoint_interval;  // s
  std::vector<std::string> overrides;
  EngineOptions engine;
};
Exit run(const RunArguments& arguments);

struct DrapeArguments {
  std::vector<std::string> garments;
  std::string body;
  std::optional<std::string> body_group;
  double body_scale = 1;
  std::optional<std::string> measurements;
  std::vector<std::string> fabrics;
  double resolution = 0.01;  // m
  std::string out;
  bool overwrite = false;
  bool frames = false;
  std::vector<std::string> overrides;
  EngineOptions engine;
};
Exit drape_outfit(const DrapeArguments& arguments);

struct CheckArguments {
  std::string mesh;
  std::optional<std::string> against;
};
Exit check(const CheckArguments& arguments);

struct ExportArguments {
  std::string out;
  std::string file;
  ExportOptions options;
};
Exit export_result(const ExportArguments& arguments);

struct BenchArguments {
  std::vector<std::string> cases;
  bool list = false;
  int worlds = 1;
  int warmup = 3;
  std::optional<int> frames;  // the scene's, if not given
  int repeat = 3;
  std::optional<std::string> json;
  std::vector<std::string> overrides;
  EngineOptions engine;
};
Exit bench(const BenchArguments& arguments);

}  // namespace sateen::cli
