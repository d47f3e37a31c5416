#include "host/base/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "sateen/error.h"

namespace sateen {
namespace {

// The fewest insertions, deletions and replacements that turn a into b.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

bool continues_a_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size(); ++at) {
    // U+0080 to U+009F, in UTF-8.
    const bool is_high_control = text[at] == '\xC2' && at + 1 < text.size() && (text[at + 1] & 0xE0) == 0x80;
    const auto byte = static_cast<unsigned char>(text[is_high_control ? ++at : at]);
    if (is_high_control || byte < ' ' || byte == 0x7F) {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += text[at];
    }
  }
  return shown;
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && continues_a_character(text[length])) --length;
  std::string result(text.substr(0, length));
  std::ranges::replace_if(result, [](unsigned char byte) { return byte < ' '; }, '?');
  return length < text.size() ? result + "..." : result;
}

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
  if (known.empty()) return "there are none to choose from";
  const std::string typed = lower_case(excerpt(word));
  const auto distance = [&](std::string_view choice) {
    const std::string meant = lower_case(choice);
    // A word cut short or drawn out, such as "bend" or "scale_factor", counts as one slip.
    const std::size_t edits = edit_distance(typed, meant);
    return meant.starts_with(typed) || typed.starts_with(meant) ? std::min<std::size_t>(edits, 1) : edits;
  };
  std::string result = "the nearest is \"" + std::string(*std::ranges::min_element(known, {}, distance)) + "\" (of ";
  for (std::size_t k = 0; k < known.size(); ++k) result.append(k > 0 ? ", " : "").append(known[k]);
  return result + ")";
}

void require_among(std::span<const std::string_view> names, std::string_view name, std::string_view kind,
                   std::string_view place) {
  if (std::ranges::count(names, name) > 0) return;
  throw Error(fmt::format(R"({}: there is no {} "{}"; {})", place, kind, excerpt(name), suggestion(name, names)));
}

}  // namespace sateen
