#include <fmt/core.h>

#include "host/apps/bench/results.h"

namespace sateen::bench {
namespace {

std::string row(std::string_view name, std::string_view value) { return fmt::format("  {:<18}{}\n", name, value); }

double mebibytes(std::size_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

std::string in_words(const Spread& time) {
  return fmt::format("{:.3f} ms a frame ({:.3f} to {:.3f})", 1000 * time.median, 1000 * time.min, 1000 * time.max);
}

std::string amount_of(const Deviation& error) {
  const bool is_length = std::string_view(error.answer->unit) == "m";
  return is_length ? fmt::format("{:.3g} mm", 1000 * error.value) : fmt::format("{:.3g}%", 100 * error.value);
}

std::string work_rows(const Measurement& m) {
  const auto& [worlds, warmup, frames, repeat] = m.effort;
  return row("size", fmt::format("{} vertices in {} {}", m.vertices, worlds, worlds == 1 ? "world" : "worlds")) +
         row("frames",
             fmt::format("{} x {} timed, after {} to warm up; {} retried", repeat, frames, warmup, m.retries)) +
         row("last frame", fmt::format("{} substeps x {} iterations", m.substeps, m.iterations)) +
         row("pairs", fmt::format("{:.0f} with colliders, {:.0f} between layers, {:.0f} between particles",
                                  m.pairs.contacts, m.pairs.self_contacts, m.pairs.particle_pairs));
}

std::string cost_rows(const Measurement& m) {
  std::string text = m.setup ? row("set-up", fmt::format("{:.3f} s", *m.setup)) : "";
  text += row("wall time", fmt::format("{}; {:.3f} s for all", in_words(m.wall), m.wall.median * m.effort.frames));
  text += row("CPU time", in_words(m.cpu));
  text += row("vertex updates", fmt::format("{:.2f} million a second; {:.2f} ns of the frame for each",
                                            m.updates_per_second() / 1e6, 1e9 / m.updates_per_second()));
  text +=
      row("device memory", fmt::format("{:.1f} MiB; {:.0f} bytes a vertex", mebibytes(m.memory), m.bytes_per_vertex()));
  return text + (m.peak_memory ? row("process's peak", fmt::format("{:.1f} MiB", mebibytes(*m.peak_memory))) : "");
}

std::string outcome_rows(const Measurement& m) {
  std::string text;
  if (m.error) {
    text += row("error",
                fmt::format("{} ({}, by {:.3g} s)", amount_of(*m.error), m.error->answer->quantity, m.error->until));
  }
  if (m.crossings) text += row("crossings", std::to_string(*m.crossings));
  return text + row("hashes", fmt::format("scene {:016x}, positions {:016x}", m.scene_hash, m.hash));
}

std::string stage_rows(const std::vector<StageSpread>& stages) {
  double total = 0;
  for (const StageSpread& stage : stages) total += stage.seconds.median;
  std::string text = fmt::format("  {:<18}{:>10}{:>11}{:>11}{:>8}\n", "stage", "ms a frame", "least", "most", "share");
  for (const auto& [name, time] : stages) {
    text += fmt::format("    {:<16}{:>10.3f}{:>11.3f}{:>11.3f}{:>7.1f}%\n", name, 1000 * time.median, 1000 * time.min,
                        1000 * time.max, total > 0 ? 100 * time.median / total : 0);
  }
  return text;
}

}  // namespace

std::string conditions_table(const Conditions& conditions) {
  const Machine& machine = conditions.machine;
  std::string text = fmt::format("sateen {}, commit {}\n", SATEEN_VERSION, conditions.commit);
  text += row("CPU", fmt::format("{}; {} {} with {}", machine.cpu, machine.cores, machine.cores == 1 ? "core" : "cores",
                                 machine.simd));
  text += row("memory", fmt::format("{:.1f} GiB", mebibytes(machine.memory) / 1024));
  text += row("GPU", machine.gpu.empty() ? "none in use" : machine.gpu);
  text += row("driver", machine.driver.empty() ? "none" : machine.driver);
  return text + (conditions.engine.fixed_work ? row("work", "fixed") : "");
}

std::string measurement_table(const Measurement& measurement) {
  return fmt::format("{} on {}\n", measurement.name, measurement.device) + row("status", measurement.status) +
         work_rows(measurement) + cost_rows(measurement) + outcome_rows(measurement) + stage_rows(measurement.stages);
}

std::string instruction_set_table(std::span<const Measurement> measurements) {
  const Measurement& scalar = measurements.front();
  std::string text = fmt::format("{} against {}\n", scalar.name, scalar.simd);
  text += fmt::format("  {:<10}{:>12}{:>12}{:>12}{:>12}  {}\n", "simd", "wall ms", "times", "CPU ms", "times", "bits");
  for (const Measurement& m : measurements) {
    text += fmt::format("  {:<10}{:>12.3f}{:>12.2f}{:>12.3f}{:>12.2f}  {}\n", m.simd, 1000 * m.wall.median,
                        scalar.wall.median / m.wall.median, 1000 * m.cpu.median, scalar.cpu.median / m.cpu.median,
                        m.hash == scalar.hash ? "same" : "DIFFERENT");
  }
  return text;
}

std::string summary_table(std::span<const Measurement> measurements) {
  std::string text = fmt::format("{:<16}{:>10}{:>8}{:>13}{:>8}{:>12}{:>12}{:>13}  {}\n", "case", "vertices", "frames",
                                 "ms a frame", "spread", "ns/update", "B/vertex", "error", "status");
  for (const Measurement& m : measurements) {
    text +=
        fmt::format("{:<16}{:>10}{:>8}{:>13.3f}{:>7.0f}%{:>12.2f}{:>12.0f}{:>13}  {}\n", m.name, m.vertices,
                    m.effort.frames, 1000 * m.wall.median, 100 * (m.wall.max - m.wall.min) / m.wall.median,
                    1e9 / m.updates_per_second(), m.bytes_per_vertex(), m.error ? amount_of(*m.error) : "", m.status);
  }
  return text;
}

}  // namespace sateen::bench
