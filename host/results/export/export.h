// Turns a result into files that other programs open (docs/exports.md).
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace sateen {

// Each is named for the option of `sateen export` that sets it, and messages use that name.
struct ExportOptions {
  std::optional<std::string> format{};  // of a folder: "obj", the default, "garmentcode" or "views"
  std::optional<int> frame{};           // by default the last for a picture, and all for the rest
  std::optional<std::string> size{};    // of a picture: WIDTHxHEIGHT
  std::optional<double> azimuth{};      // degrees
  std::optional<double> elevation{};    // degrees
  std::optional<std::string> map{};     // a fit map, in place of the cloth's own colours
  std::optional<int> views{};           // for the format "views"
};

struct Exported {
  std::string summary;  // such as "drew frame 6 in a.png"
  std::vector<std::string> warnings{};
};

// The target's extension, or else the options' format, says what to write. A file appears only when it is whole.
Exported export_to(const std::filesystem::path& result, const std::filesystem::path& target,
                   const ExportOptions& options = {});

// Throws what export_to would for this name and these options, and touches no file.
void check_export(const std::filesystem::path& target, const ExportOptions& options = {});

}  // namespace sateen
