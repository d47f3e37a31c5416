#include "host/apps/batch/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "host/apps/batch/digest.h"
#include "host/base/text_file.h"
#include "host/base/words.h"
#include "host/formats/json_text.h"
#include "host/formats/result_layout.h"
#include "host/scene/file/fabric_file.h"
#include "host/scene/file/mesh_library.h"
#include "sateen/error.h"

namespace sateen::batch {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr std::size_t kMostFilesKept = 4096;
constexpr std::size_t kLongestPath = 4096;
// A scene, the result that it continues, that one's character, and its buffer.
constexpr int kDeepestMention = 4;

// No list of keys to keep up: text that names no file changes no hash.
void gather_text(const json& value, std::set<std::string>& names) {
  if (value.is_string()) names.insert(value.get<std::string>());
  if (!value.is_structured()) return;
  for (const auto& member : value.items()) {
    if (!value.is_object() || member.key() != "name") gather_text(member.value(), names);
  }
}

std::string percent_decoded(std::string_view uri) {
  std::string path;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    unsigned char code = 0;
    const char* const digits = uri.data() + at + 1;
    const bool escape =
        uri[at] == '%' && at + 2 < uri.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    path += escape ? static_cast<char>(code) : uri[at];
    at += escape ? 2 : 0;
  }
  return path;
}

std::set<std::string> buffers_of_gltf(const fs::path& file) {
  constexpr std::size_t kLengthAt = 12;  // of the JSON in a GLB
  constexpr std::size_t kJsonAt = 20;
  std::string bytes = read_bytes(file);
  if (bytes.starts_with("glTF") && bytes.size() > kJsonAt) {
    std::uint32_t length = 0;
    std::memcpy(&length, &bytes[kLengthAt], sizeof length);
    bytes = bytes.substr(kJsonAt, length);
  }
  const json document = parse_json(decode_text(bytes, file.native()), file.native());
  std::set<std::string> names;
  for (const Field& buffer : Field(document, file.native())["buffers"].elements()) {
    const std::string uri = buffer["uri"] ? buffer["uri"].text() : "";
    if (!uri.empty() && uri.size() < kLongestPath) names.insert({uri, percent_decoded(uri)});
  }
  return names;
}

// A choice's fabric follows its last colon or equals sign.
std::set<std::string> fabric_files(const Job& job, const DrapeRequest& request) {
  std::set<std::string> names;
  if (job.settings.contains("set")) gather_text(job.settings.at("set"), names);
  for (const std::string& choice : request.fabrics) names.insert(choice.substr(choice.find_last_of(":=") + 1));
  std::erase_if(names, [](const std::string& name) { return !is_fabric_file(name); });
  return names;
}

// An image comes between a choice's panel and its width.
std::set<std::string> look_files(const DrapeRequest& request) {
  std::set<std::string> names;
  for (const std::string& choice : request.looks) {
    const std::string look = choice.substr(choice.find_last_of(":=") + 1);
    names.insert({look, look.substr(0, look.rfind('@'))});
  }
  return names;
}

// Of a key that may be written as a number.
std::optional<std::string> name_at(const json& settings, const char* key) {
  if (!settings.contains(key)) return std::nullopt;
  const json& value = settings.at(key);
  return value.is_string() ? value.get<std::string>() : std::to_string(value.get<int>());
}

MotionRequest motion_request(const json& settings, const fs::path& folder) {
  const auto number = [&](const char* key) {
    return settings.contains(key) ? std::optional(settings.at(key).get<double>()) : std::nullopt;
  };
  std::optional<std::string> motion = name_at(settings, "motion");
  if (motion && *motion != kBuiltInMotion) motion = locate(folder, *motion);
  return {motion,
          name_at(settings, "motion_clip"),
          number("motion_fps"),
          number("motion_start"),
          number("motion_length"),
          number("pose")};
}

// Empty unless it is a sewing file.
std::set<std::string> dxf_of_sewing_file(const fs::path& file) {
  const json document = parse_json(read_text(file), file.native());
  std::set<std::string> names;
  if (document.contains("dxf")) gather_text(document.at("dxf"), names);
  return names;
}

// The job itself tells what is wrong with a file that cannot be read.
std::set<std::string> mentioned_in(const fs::path& file, bool is_scene) try {
  const std::string extension = lower_case(file.extension().native());
  if (extension == ".gltf" || extension == ".glb") return buffers_of_gltf(file);
  if (extension == ".json" && !is_scene) return dxf_of_sewing_file(file);
  if (extension == ".dxf") return {file.stem().native() + ".rul", file.stem().native() + ".RUL"};
  std::set<std::string> names;
  if (is_scene || extension == ".u3m") gather_text(parse_json(read_text(file), file.native()), names);
  return names;
} catch (const Error&) {
  return {};
}

}  // namespace

DrapeRequest drape_request(const Job& job, const fs::path& folder) {
  const json& settings = job.settings;
  DrapeRequest request;
  static_cast<MotionRequest&>(request) = motion_request(settings, folder);
  for (const json& garment : settings.at("garments")) request.garments.push_back(locate(folder, garment));
  request.body = settings.at("body");
  if (request.body != "mannequin") request.body = locate(folder, request.body);
  if (settings.contains("body_group")) request.body_group = settings.at("body_group").get<std::string>();
  if (settings.contains("measurements")) request.measurements = locate(folder, settings.at("measurements"));
  request.body_scale = settings.value("body_scale", request.body_scale);
  request.body_rotate = settings.value("body_rotate", request.body_rotate);
  request.fabrics = settings.value("fabric", request.fabrics);
  request.looks = settings.value("look", request.looks);
  request.size = name_at(settings, "size");
  request.resolution = settings.value("resolution", request.resolution);
  request.frames = settings.value("frames", request.frames);
  request.folder = folder;
  request.overrides = job.overrides();
  return request;
}

std::uint64_t InputHasher::with_file(std::uint64_t hash, const fs::path& path, bool is_scene, int depth) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) return digest("missing", hash);
  const fs::file_time_type changed = fs::last_write_time(path, error);
  const auto [place, is_new] = files_.try_emplace((is_scene ? "scene " : "file ") + path.native());
  File& file = place->second;
  if (is_new || file.size != size || file.changed != changed) {
    file = {changed, size, file_digest(path), mentioned_in(path, is_scene)};
  }
  hash = digest(std::to_string(file.digest), hash);
  return file.mentioned.empty() ? hash : with_mentioned(hash, path.parent_path(), Names(file.mentioned), depth + 1);
}

std::uint64_t InputHasher::with_mentioned(std::uint64_t hash, const fs::path& folder, const Names& names, int depth) {
  if (depth > kDeepestMention) return hash;
  for (const std::string& name : names) {
    const fs::path path = locate(folder, name);
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (fs::is_regular_file(status)) hash = with_file(digest(name, hash), path, false, depth);
    if (!fs::is_directory(status) || !fs::exists(path / kFinalFile, error)) continue;
    hash = with_file(digest(name, hash), path / kSceneFile, true, depth);
    for (const char* file : {kFinalFile, kCollidersFile}) hash = with_file(hash, path / file, false, depth);
  }
  return hash;
}

std::string InputHasher::hash_of(const Job& job) {
  if (files_.size() > kMostFilesKept) files_.clear();
  std::uint64_t hash = digest(job.settings.dump(-1, ' ', false, json::error_handler_t::replace));
  if (job.is_drape()) {
    const DrapeRequest request = drape_request(job, folder_);
    for (const std::string& garment : request.garments) hash = with_file(hash, garment, false, 0);
    if (request.body != "mannequin") hash = with_file(hash, request.body, false, 0);
    if (request.measurements) hash = with_file(hash, *request.measurements, false, 0);
    hash = with_mentioned(hash, folder_, fabric_files(job, request), 1);
    hash = with_mentioned(hash, folder_, look_files(request), 1);
    if (request.motion && *request.motion != kBuiltInMotion) hash = with_file(hash, *request.motion, false, 0);
  } else {
    const fs::path scene = locate(folder_, job.settings.at("scene"));
    Names names;
    if (job.settings.contains("set")) gather_text(job.settings.at("set"), names);
    hash = with_mentioned(with_file(hash, scene, true, 0), scene.parent_path(), names, 1);
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace sateen::batch
