// The words and numbers of a file that may mix text with binary data.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "kernels/math/vec3.h"

namespace sateen {

// False unless the whole word is a T. The locale plays no part.
template <class T>
bool parse_whole(std::string_view word, T& value) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const char* const last = std::to_address(word.end());
  const auto [end, error] = std::from_chars(std::to_address(word.begin()), last, value);
  return error == std::errc{} && end == last;
}

// Says why a word is no finite number, and what to write.
std::string number_problem(std::string_view word);

// Its errors name the file and the line, or the byte in binary data.
class Scanner {
 public:
  // The bytes and the name must outlive it. Text in UTF-16, or with a byte order mark, is decoded.
  Scanner(std::string_view bytes, std::string_view name);
  // For a file that is binary from its first byte.
  Scanner(std::string_view bytes, std::string_view name, std::endian order)
      : bytes_(bytes), name_(name), order_(order) {}
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;

  // Moves past any blanks.
  bool at_end();
  // Empty at the end of the file.
  std::string_view word();
  // Moves to the start of the next line.
  std::string_view rest_of_line();
  // False if the marker does not come.
  bool skip_past(std::string_view marker);
  // The next word must be this one, in any case.
  void expect(std::string_view keyword);

  // From here on `value` reads bytes in this order, and not words.
  void use_binary(std::endian order) { order_ = order; }
  [[nodiscard]] bool is_binary() const { return order_.has_value(); }

  template <class T>
  T value() {
    if (!is_binary()) return spelled<T>();
    std::array<char, sizeof(T)> raw{};
    std::ranges::copy(take(sizeof(T)), raw.begin());
    if (order_ != std::endian::native) std::ranges::reverse(raw);
    return std::bit_cast<T>(raw);
  }

  // A number that is written as a word, even amid binary data.
  template <class T>
  T spelled() {
    const std::string_view text = word();
    T number{};
    if (!parse_whole(text, number)) fail_number(text, std::is_integral_v<T>);
    return number;
  }

  // Words keep all their digits, whatever T is.
  template <class T>
  double real() {
    return is_binary() ? static_cast<double>(value<T>()) : spelled<double>();
  }

  template <class T>
  Vec3d point() {
    return {finite(real<T>()), finite(real<T>()), finite(real<T>())};
  }

  // One word, or so many bytes of binary data.
  void skip_value(std::size_t bytes);

  // The number, if a float can hold it.
  [[nodiscard]] double finite(double number) const;
  // Refuses a count from a header that is over the limit, or more than the rest of the file can hold.
  void check_count(std::uint64_t count, std::string_view things, std::size_t limit, std::size_t bytes_each) const;

  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void fail_keyword(std::string_view found, std::string_view keyword) const;

 private:
  std::string_view take(std::size_t count);
  [[noreturn]] void fail_cut_off() const;
  [[noreturn]] void fail_number(std::string_view text, bool whole) const;

  std::string decoded_;
  std::string_view bytes_;
  std::string_view name_;
  std::size_t at_ = 0;
  std::size_t last_ = 0;  // where the latest word, line or value starts
  std::optional<std::endian> order_;
};

}  // namespace sateen
