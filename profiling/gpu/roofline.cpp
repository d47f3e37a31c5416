// Sets each kernel of an Nsight Compute profile against its roofline. It is C++ so that the bundle needs no Python.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

// Of one launch.
struct Counters {
  double nanoseconds = 0;
  double bytes = 0;
  double adds = 0;
  double multiplies = 0;
  double fused = 0;
  double sectors = 0;
  double sector_use = 0;  // %
  double peak_bytes_per_cycle = 0;
  double memory_hertz = 0;
  double peak_fused_per_cycle = 0;
  double core_hertz = 0;
};

struct Metric {
  const char* name;
  std::string_view unit;  // checked where Nsight Compute might scale it
  double Counters::* counter;
};

// The peaks are those of Nsight Compute's own roofline chart.
constexpr auto kMetrics = std::to_array<Metric>({
    {"gpu__time_duration.sum", "ns|nsecond", &Counters::nanoseconds},
    {"dram__bytes.sum", "byte", &Counters::bytes},
    {"smsp__sass_thread_inst_executed_op_fadd_pred_on.sum", "", &Counters::adds},
    {"smsp__sass_thread_inst_executed_op_fmul_pred_on.sum", "", &Counters::multiplies},
    {"smsp__sass_thread_inst_executed_op_ffma_pred_on.sum", "", &Counters::fused},
    {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", "", &Counters::sectors},
    {"smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.pct", "", &Counters::sector_use},
    {"dram__bytes.sum.peak_sustained", "byte/cycle", &Counters::peak_bytes_per_cycle},
    {"dram__cycles_elapsed.avg.per_second", "hz|cycle/second", &Counters::memory_hertz},
    {"sm__sass_thread_inst_executed_op_ffma_pred_on.sum.peak_sustained", "", &Counters::peak_fused_per_cycle},
    {"sm__cycles_elapsed.avg.per_second", "hz|cycle/second", &Counters::core_hertz},
});

struct Kernel {
  std::string name;
  int launches = 0;
  double seconds = 0;
  double bytes = 0;
  double flops = 0;
  double peak_bytes = 0;  // what the GPU could have moved in that time
  double peak_flops = 0;
  double sectors = 0;
  double used_sectors = 0;

  void add(const Counters& launch) {
    const double time = 1e-9 * launch.nanoseconds;
    ++launches;
    seconds += time;
    bytes += launch.bytes;
    flops += launch.adds + launch.multiplies + 2 * launch.fused;
    peak_bytes += time * launch.peak_bytes_per_cycle * launch.memory_hertz;
    peak_flops += time * 2 * launch.peak_fused_per_cycle * launch.core_hertz;
    sectors += launch.sectors;
    used_sectors += launch.sectors * launch.sector_use / 100;
  }
};

using Row = std::vector<std::string>;

// Nsight Compute quotes every field. Its own messages, which start with "==", give an empty row.
Row fields_of(const std::string& line) {
  Row fields;
  std::istringstream stream(line);
  for (std::string field; stream.peek() == '"' && stream >> std::quoted(field); stream.ignore()) {
    fields.push_back(field);
  }
  return fields;
}

// The names, the units, and then the launches.
std::vector<Row> read_rows(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("it cannot be read");
  std::vector<Row> rows;
  for (std::string line; std::getline(file, line);) {
    Row row = fields_of(line);
    if (row.empty()) continue;
    if (!rows.empty() && row.size() != rows[0].size()) throw std::runtime_error("a row is cut short");
    rows.push_back(std::move(row));
  }
  if (rows.size() < 3) throw std::runtime_error("it holds no launch");
  return rows;
}

std::size_t column_of(const Row& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw std::runtime_error("it has no column " + name + "; export it with --csv --page raw");
  return found - names.begin();
}

void check_unit(const Metric& metric, const std::string& unit) {
  if (metric.unit.empty() || fmt::format("|{}|", metric.unit).find('|' + unit + '|') != std::string::npos) return;
  throw std::runtime_error(fmt::format("{} is in {}; export it with --print-units base", metric.name, unit));
}

double number_of(std::string text, const Metric& metric) {
  std::erase(text, ',');  // between thousands
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc{} && end == text.data() + text.size()) return number;
  throw std::runtime_error(fmt::format("{} is \"{}\", not a number", metric.name, text));
}

// The slowest first.
std::vector<Kernel> kernels_of(const std::vector<Row>& rows) {
  std::vector<Counters> launches(rows.size() - 2);
  for (const Metric& metric : kMetrics) {
    const std::size_t column = column_of(rows[0], metric.name);
    check_unit(metric, rows[1][column]);
    for (std::size_t i = 0; i < launches.size(); ++i)
      launches[i].*metric.counter = number_of(rows[i + 2][column], metric);
  }
  const std::size_t names = column_of(rows[0], "Kernel Name");
  std::vector<Kernel> kernels;
  for (std::size_t i = 0; i < launches.size(); ++i) {
    const std::string& name = rows[i + 2][names];
    const auto found = std::ranges::find(kernels, name, &Kernel::name);
    (found == kernels.end() ? kernels.emplace_back(Kernel{name}) : *found).add(launches[i]);
  }
  std::ranges::stable_sort(kernels, std::ranges::greater{}, &Kernel::seconds);
  return kernels;
}

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

std::string ratio_text(double part, double whole, int decimals) {
  return whole > 0 ? fmt::format("{:.{}f}", part / whole, decimals) : "-";
}

void print_table(const std::vector<Kernel>& kernels) {
  Kernel all;
  for (const Kernel& kernel : kernels) {
    all.seconds += kernel.seconds;
    all.peak_bytes += kernel.peak_bytes;
    all.peak_flops += kernel.peak_flops;
  }
  fmt::print("Peaks: {:.0f} GB/s of DRAM, {:.0f} Gflop/s in float32 with fused multiply-add.\n\n",
             1e-9 * ratio(all.peak_bytes, all.seconds), 1e-9 * ratio(all.peak_flops, all.seconds));
  fmt::print(
      "| Kernel | Launches | Time, us | Share, % | GB/s | Gflop/s | Flop/byte | Roof | Of roof, % | Sector use, % |\n"
      "|---|---|---|---|---|---|---|---|---|---|\n");
  for (const Kernel& kernel : kernels) {
    // The lower roof at a kernel's flops per byte is the peak that it is nearer to.
    const double of_memory = ratio(kernel.bytes, kernel.peak_bytes);
    const double of_compute = ratio(kernel.flops, kernel.peak_flops);
    fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.1f} | {:.1f} | {} | {} | {:.1f} | {} |\n", kernel.name,
               kernel.launches, 1e6 * kernel.seconds, 100 * ratio(kernel.seconds, all.seconds),
               1e-9 * ratio(kernel.bytes, kernel.seconds), 1e-9 * ratio(kernel.flops, kernel.seconds),
               ratio_text(kernel.flops, kernel.bytes, 2), of_compute > of_memory ? "compute" : "memory",
               100 * std::max(of_memory, of_compute), ratio_text(100 * kernel.used_sectors, kernel.sectors, 0));
  }
}

}  // namespace

int main(int argc, char** argv) {
  const char* argument = argc == 2 ? argv[1] : "--help";
  try {
    if (argument == std::string_view("--metrics")) {
      for (const Metric& metric : kMetrics) fmt::print("{}{}", metric.name, &metric == &kMetrics.back() ? '\n' : ',');
    } else if (argument[0] == '-') {
      fmt::print(
          "Usage: roofline FILE.csv    a table in Markdown, from `ncu --csv --page raw --print-units base`\n"
          "       roofline --metrics   the metrics that the profile must have\n");
      return 2;
    } else {
      print_table(kernels_of(read_rows(argument)));
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "roofline: %s: %s\n", argument, error.what());
    return 2;
  }
}
