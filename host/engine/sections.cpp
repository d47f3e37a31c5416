// The bytes are the magic, the version, the sections, and a digest of all that. A section is its name's length, its
// name, its records' size, its own length and its records. Each number is 64 bits, little-endian.
#include "host/engine/sections.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "host/base/digest.h"
#include "sateen/error.h"

namespace sateen {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "SATEENCP";
constexpr std::size_t kNumberSize = sizeof(std::uint64_t);

void add_number(std::string& bytes, std::uint64_t number) {
  bytes.append(reinterpret_cast<const char*>(&number), kNumberSize);
}

void add_run(std::string& bytes, std::string_view run) {
  add_number(bytes, run.size());
  bytes += run;
}

std::string_view take(std::string_view& bytes, std::uint64_t size) {
  if (size > bytes.size()) throw Error("the checkpoint is cut off");
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return taken;
}

std::uint64_t take_number(std::string_view& bytes) {
  std::uint64_t number = 0;
  std::memcpy(&number, take(bytes, kNumberSize).data(), kNumberSize);
  return number;
}

std::string_view take_run(std::string_view& bytes) {
  const std::uint64_t size = take_number(bytes);
  return take(bytes, size);
}

// What lies between the version and the digest.
std::string_view checked_body(std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) throw Error("this is not a checkpoint");
  std::string_view rest = bytes.substr(kMagic.size());
  const std::uint64_t version = take_number(rest);
  if (version > kCheckpointVersion) {
    throw Error(
        fmt::format("the checkpoint has version {}, and this release reads up to {}, so it needs a newer Sateen",
                    version, kCheckpointVersion));
  }
  const std::string_view body = take(rest, std::max(rest.size(), kNumberSize) - kNumberSize);
  if (take_number(rest) != Digest().add(bytes.substr(0, bytes.size() - kNumberSize)).value()) {
    throw Error("the checkpoint is damaged or cut off: its checksum is wrong");
  }
  return body;
}

}  // namespace

std::string take_name(std::string_view& names) {
  const std::string_view name = names.substr(0, names.find(','));
  names.remove_prefix(std::min(names.find_first_not_of(", ", name.size()), names.size()));
  return std::string(name);
}

Sections Sections::decode(std::string_view bytes) {
  Sections decoded;
  std::string_view body = checked_body(bytes);
  bytes.remove_prefix(kMagic.size());
  decoded.version_ = static_cast<int>(take_number(bytes));
  while (!body.empty()) {
    const std::string name(take_run(body));
    Section section;
    section.record_size = take_number(body);
    section.bytes = take_run(body);
    require(section.record_size > 0 && section.bytes.size() % section.record_size == 0, name);
    require(decoded.sections_.emplace(name, std::move(section)).second, name);
  }
  return decoded;
}

std::string Sections::encode() const {
  std::string bytes(kMagic);
  add_number(bytes, kCheckpointVersion);
  for (const auto& [name, section] : sections_) {
    add_run(bytes, name);
    add_number(bytes, section.record_size);
    add_run(bytes, section.bytes);
  }
  add_number(bytes, Digest().add(bytes).value());
  return bytes;
}

void Sections::put_fields(const std::string& name, const StoredFields& fields, std::string_view records,
                          std::size_t size) {
  if (records.empty()) return;
  for (const StoredField& field : fields) {
    Section& section = sections_[name + field.name] = {field.size, {}};
    for (std::size_t at = 0; at < records.size(); at += size)
      section.bytes += records.substr(at + field.offset, field.size);
  }
}

void Sections::split(const std::string& name, const std::string& into, const StoredFields& fields) {
  const auto whole = sections_.extract(name);
  if (!whole) return;
  require(whole.mapped().record_size >= fields.back().offset + fields.back().size, name);
  put_fields(into, fields, whole.mapped().bytes, whole.mapped().record_size);
}

void Sections::put(const std::string& name, const std::vector<std::string>& texts) {
  std::string bytes;
  for (const std::string& text : texts) add_run(bytes, text);
  put(name, bytes);
}

void Sections::get(const std::string& name, bool& flag) const {
  auto byte = static_cast<char>(flag);
  get(name, byte);
  flag = byte != 0;
}

void Sections::get(const std::string& name, std::string& text) const {
  if (const Section* section = find(name, 1)) text = section->bytes;
}

void Sections::get(const std::string& name, std::vector<std::string>& texts) const {
  const Section* section = find(name, 1);
  if (section == nullptr) return;
  texts.clear();
  for (std::string_view rest = section->bytes; !rest.empty();) texts.emplace_back(take_run(rest));
}

void Sections::require(bool sound, const std::string& name) {
  constexpr std::size_t kLongestName = 64;
  if (sound) return;
  throw Error(fmt::format("the checkpoint's section \"{}\" is damaged, or is from a newer release",
                          name.substr(0, kLongestName)));
}

const Sections::Section* Sections::find(const std::string& name, std::size_t record_size) const {
  const auto found = sections_.find(name);
  if (found == sections_.end()) return nullptr;
  require(found->second.record_size == record_size, name);
  return &found->second;
}

}  // namespace sateen
