// The commands, apart from the parsing of their arguments. Each throws Error for bad input.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/engine/engine.h"
#include "host/lab/rigs.h"
#include "host/results/drape/drape_job.h"
#include "host/results/drape/pattern_job.h"
#include "host/results/export/export.h"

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

struct DrapeArguments : DrapeRequest {
  std::string out;
  bool overwrite = false;
};
Exit drape_outfit(const DrapeArguments& arguments);

Exit draw_pattern(const PatternRequest& request);

struct BatchArguments {
  std::string jobs;
  std::string out;
  int workers = 0;  // 0 fills the machine
  int pack = 0;     // 0 suits the device
  std::optional<std::string> shard;
  bool dry_run = false;
  bool summary = false;
  std::vector<std::string> overrides;
  EngineOptions engine;
};
Exit run_batch(const BatchArguments& arguments);
// The exit code, if a batch started this process as its worker.
std::optional<int> work_for_batch(int argc, char** argv);

struct FabricArguments {
  std::string fabric;  // a preset or a file
  std::optional<std::string> out;
  std::optional<std::string> json;
  bool overwrite = false;
  lab::Bench bench;
  // What to fit, and to what.
  std::vector<std::string> keys;
  std::optional<double> drape;  // %
  std::optional<std::string> scene;
  std::optional<std::string> points;
  int every = 1;
  bool tracked = false;
};
Exit read_fabric(const FabricArguments& arguments);
Exit test_fabric(const FabricArguments& arguments);
Exit fit_fabric(const FabricArguments& arguments);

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

struct ViewArguments {
  std::optional<std::string> path;  // a result or a scene; without it, the built-in scenes
  std::string host = "127.0.0.1";
  std::optional<int> port;
  std::vector<std::string> overrides;
  EngineOptions engine;
};
Exit view(const ViewArguments& arguments);

struct BenchArguments {
  std::vector<std::string> cases;
  bool list = false;
  std::vector<std::string> compared;  // two files, or none
  // Each case has its own defaults for these.
  std::optional<int> worlds;
  std::optional<int> warmup;
  std::optional<int> frames;
  std::optional<int> repeat;
  std::optional<std::string> json;
  std::vector<std::string> overrides;
  EngineOptions engine;
};
Exit run_bench(const BenchArguments& arguments);

}  // namespace sateen::cli
