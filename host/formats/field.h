#pragma once

#include <array>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/input_limits.h"
#include "kernels/math/vec3.h"

namespace sateen {

// A place in a JSON document and the value there, if any. It gives the value only as a checked type, and otherwise
// throws an Error that names the document, the dotted path and the value. The document and its name must outlive it.
class Field {
 public:
  Field(const nlohmann::json& document, std::string_view name);

  // False for a key that is left out or null.
  explicit operator bool() const;
  [[nodiscard]] bool is(std::string_view word) const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] const std::string& path() const { return path_; }

  // An object or list that is left out counts as empty.
  [[nodiscard]] Field operator[](std::string_view key) const;
  [[nodiscard]] std::vector<std::string_view> keys() const;
  [[nodiscard]] std::vector<Field> elements() const;
  void allow_keys(const std::vector<std::string_view>& known) const;

  // `word` is another value that the caller accepts, for the message to offer.
  [[nodiscard]] double number(Limits range, std::string_view word = {}) const;
  [[nodiscard]] int integer(int low, int high, std::string_view word = {}) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] Vec3d vector(Limits range = kCoordinate) const;
  // A vector that is not zero, as written.
  [[nodiscard]] Vec3d direction() const;
  // One number stands for both.
  [[nodiscard]] std::array<double, 2> pair(Limits range) const;
  // The position of the value among `names`.
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> names) const;

  [[nodiscard]] double number_or(double fallback, Limits range) const { return *this ? number(range) : fallback; }
  [[nodiscard]] Vec3d vector_or(const Vec3d& fallback) const { return *this ? vector() : fallback; }
  template <class Enum>
  [[nodiscard]] Enum choice_or(Enum fallback, std::span<const std::string_view> names) const {
    return *this ? static_cast<Enum>(choice(names)) : fallback;
  }

  // "document: path: remark", for a warning.
  [[nodiscard]] std::string note(std::string_view remark) const;
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  [[nodiscard]] Field child(const nlohmann::json* value, std::string_view step) const;
  [[nodiscard]] std::vector<Field> exactly(std::size_t count, std::string_view form) const;
  void expect_object() const;

  const nlohmann::json* value_;  // null for a key that is left out
  std::string_view name_;
  std::string path_;
};

}  // namespace sateen
