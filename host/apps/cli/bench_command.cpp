#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "host/apps/bench/comparison.h"
#include "host/apps/bench/results.h"
#include "host/apps/cli/commands.h"
#include "host/apps/cli/commit.h"
#include "host/apps/cli/console.h"
#include "host/apps/cli/progress.h"
#include "host/base/file.h"
#include "host/base/text_file.h"
#include "host/engine/hardware.h"
#include "host/results/safekeeping.h"
#include "sateen/error.h"

namespace sateen::cli {
namespace {

using bench::Case;
using bench::Measurement;

void list_cases(bool on_cpu) {
  constexpr std::string_view kRow = "{:<16}{:>10}{:>8}{:>8}{:>8}{:>8}{:>7}";
  const std::vector<std::string> suite = bench::suite_names();
  answer(fmt::format(kRow, "case", "vertices", "worlds", "warmup", "frames", "repeat", "suite"));
  for (const std::string& name : bench::case_names()) {
    const Case listed = bench::load_case(name, {}, on_cpu);
    const auto& [worlds, warmup, frames, repeat] = listed.effort;
    answer(fmt::format(kRow, name, listed.scene ? std::to_string(vertex_count(*listed.scene)) : "a drape", worlds,
                       warmup, frames > 0 ? std::to_string(frames) : "all", repeat,
                       std::ranges::count(suite, name) > 0 ? "yes" : "no"));
  }
  answer("flap_N is the flap with N x N vertices");
}

void apply_counts(Case& chosen, const BenchArguments& arguments) {
  bench::Effort& effort = chosen.effort;
  effort.warmup = arguments.warmup.value_or(effort.warmup);
  effort.repeat = arguments.repeat.value_or(effort.repeat);
  if (!chosen.scene) {
    effort.frames = arguments.frames.value_or(0);
    if (arguments.worlds > 1) chosen.warnings.push_back(chosen.name + " is a drape, and runs as one world");
    return;
  }
  const int rest = std::max(chosen.scene->time.frames - effort.warmup, 1);
  effort.frames = arguments.frames.value_or(effort.frames > 0 ? effort.frames : rest);
  effort.worlds = arguments.worlds.value_or(effort.worlds);
  if (vertex_count(*chosen.scene) * effort.worlds > std::numeric_limits<int>::max() / 3) {
    throw Error(fmt::format("--worlds {}: that is more vertices of {} than one simulation holds; ask for fewer",
                            effort.worlds, chosen.name));
  }
}

// The options for each instruction set that was asked for.
std::vector<EngineOptions> variants_of(EngineOptions options) {
  if (options.simd == "auto") return {options};
  if (options.device.starts_with("cuda")) {
    throw Error(fmt::format("--simd {} is for the CPU; leave out --device {}", options.simd, options.device));
  }
  if (options.device == "auto") options.device = "cpu";
  std::vector<EngineOptions> variants;
  std::string names;
  for (const std::string& simd : supported_instruction_sets()) {
    if (options.simd == simd || options.simd == "all") variants.emplace_back(options).simd = simd;
    names += simd + ", ";
  }
  if (variants.empty()) throw Error(fmt::format("--simd {}: on this CPU choose {}auto or all", options.simd, names));
  return variants;
}

Measurement measure(const Case& chosen, const EngineOptions& options) {
  const auto& [worlds, warmup, frames, repeat] = chosen.effort;
  if (!chosen.scene) {
    Progress progress(repeat, 0, "drape");
    return measure_drape(chosen, options, [&] { progress.count_frame(); });
  }
  const int passes = choose_gpu(options.device) ? 2 : 1;
  Progress progress(passes * repeat * (std::int64_t{warmup} + frames));
  return measure_scene(chosen, options, [&] { progress.count_frame(); });
}

Exit compare_files(const std::vector<std::string>& files) {
  const auto [table, fair] = bench::compare(files.at(0), files.at(1));
  answer(table);
  return fair ? Exit::kDone : Exit::kFailed;
}

Exit time_cases(const BenchArguments& arguments, const std::vector<EngineOptions>& variants, std::optional<int> gpu) {
  const std::vector<std::string> names = arguments.cases.empty() ? bench::suite_names() : arguments.cases;
  const auto load = [&](const std::string& name) {
    Case chosen = bench::load_case(name, arguments.overrides, !gpu);
    apply_counts(chosen, arguments);
    return chosen;
  };
  // A mistake in the last case should not wait for the others to run. None is kept, as it would add to their memory.
  const ReadLog inputs;
  for (const std::string& name : names) note_warnings(load(name).warnings);
  if (arguments.json) {
    require_spared(*arguments.json, inputs.files());
    require_writable(*arguments.json);
  }

  const bench::Conditions conditions{commit(), bench::describe_machine(gpu), arguments.engine, arguments.overrides};
  answer(conditions_table(conditions));
  std::vector<Measurement> measurements;
  for (const std::string& name : names) {
    const Case chosen = load(name);
    for (const EngineOptions& options : variants) {
      answer(measurement_table(measurements.emplace_back(measure(chosen, options))));
    }
    if (variants.size() > 1) answer(instruction_set_table(std::span(measurements).last(variants.size())));
    // After each case, so that a later one that runs out of memory loses nothing.
    if (arguments.json) replace_file(*arguments.json, results_json(conditions, measurements));
  }
  if (names.size() > 1) answer(summary_table(measurements));
  const bool all_ok = std::ranges::all_of(measurements, [](const Measurement& one) { return one.status == "ok"; });
  return all_ok ? Exit::kDone : Exit::kFailed;
}

}  // namespace

Exit run_bench(const BenchArguments& arguments) {
  if (!arguments.compared.empty()) return compare_files(arguments.compared);
  std::vector<EngineOptions> variants = variants_of(arguments.engine);
  const std::optional<int> gpu = choose_gpu(variants.front().device);
  // Small cases too are to be measured on the GPU.
  if (gpu && variants.front().device == "auto") variants.front().device = "cuda";
  if (!arguments.list) return time_cases(arguments, variants, gpu);
  list_cases(!gpu);
  return Exit::kDone;
}

}  // namespace sateen::cli
