#include "host/results/export/export.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "host/base/file.h"
#include "host/results/export/formats.h"
#include "host/results/fit/fit_maps.h"
#include "host/results/safekeeping.h"
#include "sateen/error.h"

namespace sateen {
namespace {

namespace fs = std::filesystem;

constexpr int kMostViews = 10000;  // their names have four digits

struct Format {
  std::string_view name;  // a file's extension, or a folder's --format
  Exported (*write)(const formats::Request&);
  bool takes_frame = false;
  bool takes_size = false;
  bool takes_angles = false;
  bool takes_map = false;
  bool takes_views = false;

  [[nodiscard]] bool is_file() const { return name.starts_with('.'); }
};

constexpr std::array kFormats{
    Format{.name = ".png",
           .write = formats::to_png,
           .takes_frame = true,
           .takes_size = true,
           .takes_angles = true,
           .takes_map = true},
    Format{.name = ".html", .write = formats::to_html},
    Format{.name = ".glb", .write = formats::to_glb, .takes_frame = true},
    Format{.name = ".obj", .write = formats::to_obj_file, .takes_frame = true},
    Format{.name = "obj", .write = formats::to_obj_frames, .takes_frame = true},
    Format{.name = "garmentcode", .write = formats::to_garmentcode, .takes_size = true},
    Format{.name = "views",
           .write = formats::to_views,
           .takes_frame = true,
           .takes_size = true,
           .takes_angles = true,
           .takes_views = true},
};

std::string names_of_formats(bool files) {
  std::vector<std::string_view> names;
  for (const Format& format : kFormats) {
    if (format.is_file() == files) names.push_back(format.name);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string extension_of(const fs::path& target) {
  std::string extension = target.extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

const Format* find_format(std::string_view name) {
  const auto* found = std::ranges::find(kFormats, name, &Format::name);
  return found == kFormats.end() ? nullptr : found;
}

const Format& format_of(const fs::path& target, const ExportOptions& options) {
  const std::string extension = extension_of(target);
  if (extension == ".usd" || extension == ".usda" || extension == ".usdc") {
    throw Error(fmt::format(
        "{0}: the Python package writes USD; after `pip install 'sateen[usd]'`, run `python -m sateen export OUT {0}`",
        target.string()));
  }
  const Format* by_extension = find_format(extension);
  if (options.format) {
    const Format* named = find_format(*options.format);
    if (named == nullptr || named->is_file()) {
      throw Error(fmt::format("--format {}: choose from {}", *options.format, names_of_formats(false)));
    }
    if (by_extension == nullptr) return *named;
    throw Error(fmt::format("{}: --format {} writes a folder; name one, or leave --format out", target.string(),
                            *options.format));
  }
  if (by_extension == nullptr && extension.empty()) by_extension = find_format("obj");
  if (by_extension != nullptr) return *by_extension;
  throw Error(
      fmt::format("{}: cannot export to \"{}\"; end the name in one of {}, or name a folder and its --format: {}",
                  target.string(), extension, names_of_formats(true), names_of_formats(false)));
}

const Format& checked_format(const fs::path& target, const ExportOptions& options) {
  if (target.empty()) throw Error("the export has no name; name a file or a folder");
  const Format& format = format_of(target, options);
  const auto refuse = [&](bool is_stray, const char* option) {
    if (is_stray) throw Error(fmt::format("{} does not apply to {}; leave {} out", option, format.name, option));
  };
  refuse(options.frame && !format.takes_frame, "--frame");
  refuse(options.size && !format.takes_size, "--size");
  refuse(options.azimuth && !format.takes_angles, "--azimuth");
  refuse(options.elevation && !format.takes_angles, "--elevation");
  refuse(options.map && !format.takes_map, "--map");
  refuse(options.views && !format.takes_views, "--views");
  if (options.views && (*options.views < 1 || *options.views > kMostViews)) {
    throw Error(fmt::format("--views {}: give a number from 1 to {}", *options.views, kMostViews));
  }
  if (options.map) fit_map_called(*options.map);
  formats::view_of(options);
  return format;
}

}  // namespace

void check_export(const fs::path& target, const ExportOptions& options) { checked_format(target, options); }

Exported export_to(const fs::path& result, const fs::path& target, const ExportOptions& options) {
  const Format& format = checked_format(target, options);
  if (format.is_file()) {
    require_spared(target);
    require_writable(target);
  }
  return format.write({result, target, options});
}

}  // namespace sateen
