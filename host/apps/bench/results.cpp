#include "host/apps/bench/results.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace sateen::bench {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json(nullptr);
}

Json or_null(const std::string& text) { return text.empty() ? Json(nullptr) : Json(text); }

Json json_of(const Spread& time) { return {{"median", time.median}, {"min", time.min}, {"max", time.max}}; }

Json json_of(const Deviation& error) {
  return {{"quantity", error.answer->quantity},
          {"value", error.value},
          {"unit", error.answer->unit},
          {"until", error.until}};
}

Json json_of(const Machine& machine) {
  return {{"cpu", machine.cpu},   {"cores", machine.cores},      {"memory", machine.memory},
          {"simd", machine.simd}, {"gpu", or_null(machine.gpu)}, {"driver", or_null(machine.driver)}};
}

Json json_of(const Measurement& measurement) {
  Json stages = Json::object();
  Json ranges = Json::object();
  for (const auto& [name, seconds] : measurement.stages) {
    stages[name] = seconds.median;
    ranges[name] = {{"min", seconds.min}, {"max", seconds.max}};
  }
  return {{"name", measurement.name},
          {"scene_hash", fmt::format("{:016x}", measurement.scene_hash)},
          {"device", measurement.device},
          {"simd", measurement.simd},
          {"status", measurement.status},
          {"worlds", measurement.effort.worlds},
          {"vertices", measurement.vertices},
          {"warmup", measurement.effort.warmup},
          {"frames", measurement.effort.frames},
          {"repeat", measurement.effort.repeat},
          {"substeps", measurement.substeps},
          {"iterations", measurement.iterations},
          {"retries", measurement.retries},
          {"setup", or_null(measurement.setup)},
          {"wall_per_frame", json_of(measurement.wall)},
          {"cpu_per_frame", json_of(measurement.cpu)},
          {"stages_per_frame", stages},
          {"stage_ranges", ranges},
          {"vertex_updates_per_frame", measurement.vertex_updates},
          {"vertex_updates_per_second", measurement.updates_per_second()},
          {"wall_per_vertex_update", 1 / measurement.updates_per_second()},
          {"contacts", measurement.pairs.contacts},
          {"layer_contacts", measurement.pairs.self_contacts},
          {"particle_pairs", measurement.pairs.particle_pairs},
          {"memory", measurement.memory},
          {"memory_per_vertex", measurement.bytes_per_vertex()},
          {"peak_memory", or_null(measurement.peak_memory)},
          {"error", measurement.error ? json_of(*measurement.error) : Json(nullptr)},
          {"crossings", or_null(measurement.crossings)},
          {"hash", fmt::format("{:016x}", measurement.hash)}};
}

}  // namespace

std::string results_json(const Conditions& conditions, std::span<const Measurement> measurements) {
  Json results = Json::array();
  for (const Measurement& measurement : measurements) results.push_back(json_of(measurement));
  const Json json{{"version", kResultsVersion},
                  {"sateen", SATEEN_VERSION},
                  {"commit", conditions.commit},
                  {"machine", json_of(conditions.machine)},
                  {"fixed_work", conditions.engine.fixed_work},
                  {"graphs", conditions.engine.graphs},
                  {"set", conditions.overrides},
                  {"results", results}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace sateen::bench
