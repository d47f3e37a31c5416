#include "host/formats/json_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "host/base/words.h"
#include "sateen/error.h"

namespace sateen {
namespace {

using nlohmann::json;

constexpr int kNumberOverflow = 406;  // the library's id

// `before` is the text up to the character that the parser could not take, and `rest` starts with that.
std::string_view fix_for(int id, std::string_view before, std::string_view rest) {
  if (id == kNumberOverflow) return "use a smaller number";
  if (rest.empty()) return "write one JSON object, with every bracket closed";
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const char last = before.empty() ? ' ' : before.back();
  const auto is_high = [](char letter) { return (letter & 0x80) != 0; };
  const auto is_wordy = [&](char letter) { return is_high(letter) || std::isalpha(letter) != 0 || letter == '\''; };
  if (std::ranges::count(line, '"') % 2 == 1) {
    if (last == '\\') return "write paths with forward slashes";
    if (is_high(last) || is_high(rest[0])) return "save the file as UTF-8";
  } else if (is_wordy(rest[0]) || is_wordy(last)) {
    return "put text in straight double quotes, and write true, false or a finite number";
  }
  const bool follows_comma = before.substr(0, before.find_last_not_of(" \t\n") + 1).ends_with(',');
  if (follows_comma && (rest[0] == ']' || rest[0] == '}')) return "remove the last comma";
  return "check the commas, colons, quotes and decimal points here";
}

// Walks the text before it is built into values, to find what the builder would let through or report with no place.
class Proofreader final : public json::json_sax_t {
 public:
  Proofreader(std::string_view text, std::string_view name) : text_(text), name_(name) {}

  bool null() override { return count_value(); }
  bool boolean(bool /*value*/) override { return count_value(); }
  bool number_integer(number_integer_t /*value*/) override { return count_value(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return count_value(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return count_value(); }
  bool string(string_t& /*value*/) override { return count_value(); }
  bool binary(binary_t& /*value*/) override { return count_value(); }
  bool start_object(std::size_t /*size*/) override { return enter(); }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& key) override {
    levels_.back().key = key;
    if (levels_.back().keys.insert(key).second) return true;
    throw Error(fmt::format("{}: {} is given twice; keep one", name_, path()));
  }

  bool parse_error(std::size_t bytes_read, const std::string& /*token*/, const json::exception& error) override {
    const std::string_view before = text_.substr(0, std::max<std::size_t>(bytes_read, 1) - 1);
    const std::size_t line_start = before.rfind('\n') + 1;
    const std::size_t column = before.size() - line_start;
    const std::string_view line = text_.substr(line_start, text_.find('\n', line_start) - line_start);
    throw Error(fmt::format("{}: line {}, column {}, near `{}`: this is not JSON; {}", name_,
                            1 + std::ranges::count(before, '\n'), column + 1, surroundings(line, column),
                            fix_for(error.id, before, text_.substr(before.size()))));
  }

 private:
  struct Level {
    std::set<std::string> keys;  // empty in a list
    std::string key;
    std::size_t values = 0;
  };

  static std::string surroundings(std::string_view line, std::size_t column) {
    const std::size_t start = line.find_last_of(" \t,", column - std::min<std::size_t>(column, 30)) + 1;
    return excerpt(line.substr(std::min(line.find_first_not_of(" \t", start), line.size())));
  }

  bool count_value() {
    if (!levels_.empty()) ++levels_.back().values;
    return true;
  }

  bool enter() {
    if (levels_.size() >= kMaxJsonDepth) {
      throw Error(fmt::format("{}: {} is nested over {} deep; remove the extra brackets", name_, excerpt(path()),
                              kMaxJsonDepth));
    }
    levels_.emplace_back();
    return true;
  }

  bool leave() {
    levels_.pop_back();
    return count_value();
  }

  [[nodiscard]] std::string path() const {
    std::string result;
    for (const Level& level : levels_) {
      result += result.empty() ? "" : ".";
      result += level.keys.empty() ? std::to_string(level.values) : excerpt(level.key);
    }
    return result;
  }

  std::string_view text_;
  std::string_view name_;
  std::vector<Level> levels_;
};

}  // namespace

json parse_json(std::string_view text, std::string_view name) {
  Proofreader proofreader(text, name);
  json::sax_parse(text, &proofreader, json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  return json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

}  // namespace sateen
