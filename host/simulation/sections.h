// The container of a checkpoint: named arrays of plain records, under one checksum.
//
// A section that is absent leaves its value as it was. A record that has grown at its end since it was stored keeps
// the defaults of the fields past its old size. Any other change, a field in what was padding too, needs a new name
// for the section.
#pragma once

#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace sateen {

inline constexpr int kCheckpointVersion = 1;

class Sections {
 public:
  // Throws an Error that says what is wrong with the bytes, and names no file.
  static Sections decode(std::string_view bytes);
  [[nodiscard]] std::string encode() const;

  template <class T>
  void put(const std::string& name, const std::vector<T>& records) {
    static_assert(std::is_trivially_copyable_v<T>);
    const auto* bytes = reinterpret_cast<const char*>(records.data());
    sections_[name] = {sizeof(T), {bytes, bytes + records.size() * sizeof(T)}};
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
    const Section* section = find(name, sizeof(T));
    if (section == nullptr) return;
    records.assign(section->bytes.size() / section->record_size, T{});
    for (std::size_t k = 0; k < records.size(); ++k) {
      std::memcpy(static_cast<void*>(&records[k]), &section->bytes[k * section->record_size], section->record_size);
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

  // Null if it is absent. Throws if its records cannot be those of `record_size` bytes.
  [[nodiscard]] const Section* find(const std::string& name, std::size_t record_size) const;

  std::map<std::string, Section> sections_;
};

}  // namespace sateen
