#include "host/results/safekeeping.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/formats/npy.h"
#include "host/results/report.h"
#include "sateen/error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored);
}

// An empty file does not.
bool ends_with(const fs::path& file, std::string_view end) {
  std::string tail(end.size(), '\0');
  std::ifstream stream(file, std::ios::binary);
  return stream.seekg(-std::ssize(end), std::ios::end).read(tail.data(), std::ssize(tail)) && tail == end;
}

bool is_whole(const fs::path& file) {
  std::error_code ignored;
  if (!fs::exists(file, ignored)) return false;
  // Copies of the user's files end as those did.
  if (file.parent_path().filename() == "inputs") return true;
  const fs::path extension = file.extension();
  if (extension == ".npy") return is_whole_npy(file);
  if (extension == ".png") return ends_with(file, "IEND\xAE\x42\x60\x82");
  if (extension == ".json") return ends_with(file, "}\n") || ends_with(file, "]\n");
  return extension != ".obj" || ends_with(file, "\n");
}

}  // namespace

void require_spared(const fs::path& output, std::span<const fs::path> inputs) {
  std::error_code error;
  const fs::path file = fs::canonical(output, error);
  if (error) return;
  if (std::ranges::any_of(inputs, [&](const fs::path& input) { return is_same_file(file, input); })) {
    throw Error(fmt::format("{} is an input, and would be lost; write the output elsewhere", output.string()));
  }
  // A result's files lie in its folder, or one below.
  for (const fs::path& folder : {file.parent_path(), file.parent_path().parent_path()}) {
    const std::vector<std::string> files = read_report(folder).value_or(ReportSummary{}).files;
    if (std::ranges::count(files, file.lexically_relative(folder).generic_string()) == 0) continue;
    throw Error(fmt::format("{} is part of a result, and would be lost; choose another name", output.string()));
  }
}

std::optional<std::string> damaged_file(const fs::path& folder, std::span<const std::string> files) {
  const auto found = std::ranges::find_if(files, [&](const std::string& file) { return !is_whole(folder / file); });
  return found == files.end() ? std::nullopt : std::optional(*found);
}

}  // namespace sateen
