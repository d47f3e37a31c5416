// The container of a checkpoint: named arrays of numbers, under one checksum.
//
// A record is stored field by field, under the names of its SATEEN_FIELDS. A section that is absent leaves its value as
// it was.
#pragma once

#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "kernels/math/vec3.h"

namespace sateen {

inline constexpr int kCheckpointVersion = 2;

inline constexpr int kMostListed = 1 << 16;  // a contact counts colliders in 16 bits

// A part of a record that is stored by itself: a number, a vector, or a few of one kind.
struct StoredField {
  std::string name;  // to be appended to the record's
  std::size_t offset;
  std::size_t size;
};
using StoredFields = std::vector<StoredField>;

template <class T>
concept HasFields = requires(T record) { record.visit_fields([](const auto & ...) {}); };

// The first of a list of names with commas between them, which loses it.
std::string take_name(std::string_view& names);

template <class T>
void list_fields(const std::string& name, T& value, const void* record, StoredFields& fields) {
  if constexpr (HasFields<T>) {
    value.visit_fields([&](std::string_view names, auto&... parts) {
      (list_fields(name + '.' + take_name(names), parts, record, fields), ...);
    });
  } else if constexpr (HasFields<std::remove_extent_t<T>>) {
    for (std::size_t k = 0; k < std::size(value); ++k)
      list_fields(name + '.' + std::to_string(k), value[k], record, fields);
  } else {
    static_assert(std::is_scalar_v<T> || std::has_unique_object_representations_v<T> || std::is_same_v<T, Vec3f> ||
                      std::is_same_v<T, Vec3d>,
                  "give the record its SATEEN_FIELDS");
    const auto offset = reinterpret_cast<const char*>(&value) - static_cast<const char*>(record);
    fields.push_back({name, static_cast<std::size_t>(offset), sizeof value});
  }
}

template <class T>
StoredFields fields_of() {
  T record{};
  StoredFields fields;
  list_fields("", record, &record, fields);
  return fields;
}

class Sections {
 public:
  // Throws an Error that says what is wrong with the bytes, and names no file.
  static Sections decode(std::string_view bytes);
  [[nodiscard]] std::string encode() const;
  [[nodiscard]] int version() const { return version_; }
  // Takes a section of whole records apart, if it is there.
  void split(const std::string& name, const std::string& into, const StoredFields& fields);

  template <class T>
  void put(const std::string& name, const std::vector<T>& records) {
    put_fields(name, fields_of<T>(), {reinterpret_cast<const char*>(records.data()), records.size() * sizeof(T)},
               sizeof(T));
  }
  template <class T>
  void put(const std::string& name, const T& record) {
    put(name, std::vector<T>{record});
  }
  void put(const std::string& name, bool flag) { put(name, static_cast<char>(flag)); }
  void put(const std::string& name, const std::string& text) { sections_[name] = {1, text}; }
  void put(const std::string& name, const std::vector<std::string>& texts);

  template <class T>
  void get(const std::string& name, std::vector<T>& records) const {
    std::optional<std::size_t> count;
    for (const auto& [own, offset, size] : fields_of<T>()) {
      const Section* section = find(name + own, size);
      if (section == nullptr) continue;
      if (!count) records.resize(count.emplace(section->bytes.size() / size));
      require(section->bytes.size() == *count * size, name + own);
      for (std::size_t k = 0; k < *count; ++k) {
        std::memcpy(reinterpret_cast<char*>(&records[k]) + offset, &section->bytes[k * size], size);
      }
    }
  }
  template <class T>
  void get(const std::string& name, T& record) const {
    std::vector<T> records{record};
    get(name, records);
    require(records.size() == 1, name);
    record = records.front();
  }
  void get(const std::string& name, bool& flag) const;
  void get(const std::string& name, std::string& text) const;
  void get(const std::string& name, std::vector<std::string>& texts) const;

  // Throws, unless the section of that name is sound.
  static void require(bool sound, const std::string& name);

 private:
  struct Section {
    std::size_t record_size = 1;
    std::string bytes;
  };

  void put_fields(const std::string& name, const StoredFields& fields, std::string_view records, std::size_t size);
  // Null if it is absent. Throws unless its records have `record_size` bytes.
  [[nodiscard]] const Section* find(const std::string& name, std::size_t record_size) const;

  std::map<std::string, Section> sections_;
  int version_ = kCheckpointVersion;
};

}  // namespace sateen
