#include "host/apps/batch/placeholders.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <vector>

#include "host/apps/batch/job.h"
#include "host/base/words.h"
#include "sateen/error.h"

namespace sateen::batch {
namespace {

using nlohmann::json;

constexpr std::size_t kLongestText = 1 << 16;

struct Filler {
  const Point* point;
  std::string_view place;
  bool naming;

  [[noreturn]] void fail(std::string_view text, std::string_view problem) const {
    throw Error(fmt::format("{}: \"{}\": {}", place, excerpt(text), problem));
  }

  template <class Members>
  [[nodiscard]] const json& member(const Members& members, std::string_view key, std::string_view text) const {
    if (const auto found = members.find(std::string(key)); found != members.end()) return found->second;
    std::vector<std::string_view> known;
    known.reserve(members.size());
    for (const auto& one : members) known.emplace_back(one.first);
    fail(text, fmt::format(R"("each" gives no "{}"; {})", excerpt(key), suggestion(key, known)));
  }

  [[nodiscard]] const json& look_up(std::string_view key, std::string_view text) const {
    const std::size_t dot = key.find('.');
    const json& value = member(*point, key.substr(0, dot), text);
    if (dot == std::string_view::npos) {
      const auto found = value.find(naming ? "name" : "path");
      return found == value.end() ? value : *found;
    }
    if (!value.is_object()) fail(text, "this axis has no fields; leave out the dot and what follows it");
    return member(value.get_ref<const json::object_t&>(), key.substr(dot + 1), text);
  }

  [[nodiscard]] std::string word_for(std::string_view key, std::string_view text) const {
    const json& value = look_up(key, text);
    if (value.is_structured()) {
      fail(text, fmt::format(R"({{{}}} is no text or number; write its values as {{"name": "a", "value": ...}})",
                             excerpt(key)));
    }
    const std::string word = value.is_string() ? value.get<std::string>() : value.dump();
    return naming ? fit_for_name(word) : word;
  }

  [[nodiscard]] std::string filled(std::string_view text) const {
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const std::string_view rest = text.substr(at);
      if (rest.starts_with("{{") || rest.starts_with("}}")) {
        result += text[++at];
      } else if (rest.front() == '{') {
        const std::size_t end = rest.find('}');
        if (end == std::string_view::npos) fail(text, "close the brace, or write {{ for a brace itself");
        result += word_for(rest.substr(1, end - 1), text);
        at += end;
      } else {
        result += rest.front();
      }
      if (result.size() > kLongestText)
        fail(text, fmt::format("this comes to over {} bytes; shorten it", kLongestText));
    }
    return result;
  }
};

}  // namespace

void fill_in(json& value, const Point& point, std::string_view place) {
  if (value.is_structured()) {
    for (json& member : value) fill_in(member, point, place);
  }
  if (!value.is_string()) return;
  const Filler filler{&point, place, false};
  const std::string_view text = value.get_ref<const std::string&>();
  const bool whole = text.starts_with('{') && text.ends_with('}') && text.find_first_of("{}", 1) == text.size() - 1;
  value = whole ? filler.look_up(text.substr(1, text.size() - 2), text) : json(filler.filled(text));
}

std::string fill_in_name(std::string_view name, const Point& point, std::string_view place) {
  return Filler{&point, place, true}.filled(name);
}

}  // namespace sateen::batch
