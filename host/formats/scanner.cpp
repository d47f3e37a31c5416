#include "host/formats/scanner.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "host/base/text_file.h"
#include "host/base/words.h"
#include "sateen/error.h"

namespace sateen {
namespace {

bool ends_line(char byte) { return byte == '\n' || byte == '\r'; }
bool is_blank(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r') || byte == '\x1A'; }

}  // namespace

std::string number_problem(std::string_view word) {
  if (word.find(',') != std::string_view::npos) {
    return fmt::format("\"{}\" has a comma; use a decimal point, and spaces between numbers", excerpt(word));
  }
  return fmt::format("\"{}\" is not a finite number; write one such as -0.25 or 1e-3, below 3.4e38", excerpt(word));
}

Scanner::Scanner(std::string_view bytes, std::string_view name) : bytes_(bytes), name_(name) {
  if (!is_encoded_text(bytes)) return;
  decoded_ = decode_text(bytes, name);
  bytes_ = decoded_;
}

bool Scanner::at_end() {
  while (at_ < bytes_.size() && is_blank(bytes_[at_])) ++at_;
  return at_ == bytes_.size();
}

std::string_view Scanner::word() {
  if (at_end()) return {};
  last_ = at_;
  while (at_ < bytes_.size() && !is_blank(bytes_[at_])) ++at_;
  return bytes_.substr(last_, at_ - last_);
}

std::string_view Scanner::rest_of_line() {
  last_ = at_;
  while (at_ < bytes_.size() && !ends_line(bytes_[at_])) ++at_;
  const std::string_view line = bytes_.substr(last_, at_ - last_);
  at_ = std::min(at_ + (bytes_.substr(at_).starts_with("\r\n") ? 2 : 1), bytes_.size());
  return line;
}

bool Scanner::skip_past(std::string_view marker) {
  const std::size_t found = bytes_.find(marker, at_);
  if (found == std::string_view::npos) return false;
  at_ = found + marker.size();
  return true;
}

void Scanner::expect(std::string_view keyword) {
  const std::string_view found = word();
  if (lower_case(found) != lower_case(keyword)) fail_keyword(found, keyword);
}

void Scanner::skip_value(std::size_t bytes) {
  if ((is_binary() ? take(bytes) : word()).empty()) fail_cut_off();
}

double Scanner::finite(double number) const {
  if (!(std::abs(number) <= std::numeric_limits<float>::max())) fail(number_problem(fmt::format("{}", number)));
  return number;
}

void Scanner::check_count(std::uint64_t count, std::string_view things, std::size_t limit,
                          std::size_t bytes_each) const {
  if (count > limit)
    fail(fmt::format("it claims {} {}, and the limit is {}; use a coarser mesh", count, things, limit));
  if (count * bytes_each <= bytes_.size() - at_) return;
  fail(fmt::format("cut off: it claims {} {}, and only {} bytes follow; export or copy it again", count, things,
                   bytes_.size() - at_));
}

void Scanner::fail(std::string_view problem) const {
  if (is_binary()) throw Error(fmt::format("{}: byte {}: {}", name_, last_, problem));
  const std::string_view before = bytes_.substr(0, last_);
  const auto lines = std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
  throw Error(fmt::format("{}:{}: {}", name_, lines + 1, problem));
}

void Scanner::fail_keyword(std::string_view found, std::string_view keyword) const {
  if (found.empty()) fail_cut_off();
  fail(fmt::format(R"("{}" stands where "{}" belongs; export the file again)", excerpt(found), keyword));
}

std::string_view Scanner::take(std::size_t count) {
  last_ = at_;
  if (count > bytes_.size() - at_) fail_cut_off();
  at_ += count;
  return bytes_.substr(last_, count);
}

void Scanner::fail_cut_off() const { fail("cut off: the file ends too soon; export or copy it again"); }

void Scanner::fail_number(std::string_view text, bool whole) const {
  if (text.empty()) fail_cut_off();
  if (!whole) fail(number_problem(text));
  fail(fmt::format("\"{}\" stands where a count or an index belongs; export the file again", excerpt(text)));
}

}  // namespace sateen
