// What the page is sent: the length of a JSON header in four bytes, the header, and then the arrays that it lists.
// A page only ever meets packets of its own build, so they need no version.
#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>

namespace sateen::viewer {

using Json = nlohmann::ordered_json;

class Packet {
 public:
  explicit Packet(Json header);

  void add(const std::string& name, std::span<const float> values);
  void add(const std::string& name, std::span<const int> values);
  void add(const std::string& name, std::span<const std::array<int, 2>> pairs);
  void add(const std::string& name, std::span<const std::array<int, 3>> triples);
  [[nodiscard]] std::string bytes() const;

 private:
  void append(const std::string& name, const char* type, std::span<const std::byte> values);

  Json header_;
  std::string arrays_;
};

}  // namespace sateen::viewer
