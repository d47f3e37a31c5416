#include "host/formats/field.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "host/base/words.h"
#include "sateen/error.h"

namespace sateen {
namespace {

using nlohmann::json;

std::string alternative(std::string_view word) { return word.empty() ? "" : fmt::format(", or \"{}\"", word); }

}  // namespace

Field::Field(const json& document, std::string_view name) : value_(&document), name_(name) {}

Field::operator bool() const { return value_ != nullptr && !value_->is_null(); }

bool Field::is(std::string_view word) const {
  return *this && value_->is_string() && value_->get_ref<const std::string&>() == word;
}

bool Field::is_list() const { return *this && value_->is_array(); }

bool Field::is_text() const { return *this && value_->is_string(); }

Field Field::child(const json* value, std::string_view step) const {
  Field result = *this;
  result.value_ = value;
  result.path_.append(path_.empty() ? "" : ".").append(excerpt(step));
  return result;
}

void Field::expect_object() const {
  if (!value_->is_object()) fail("write an object, as in {\"key\": value}");
}

Field Field::operator[](std::string_view key) const {
  if (!*this) return child(nullptr, key);
  expect_object();
  const auto found = value_->find(std::string(key));
  return child(found == value_->end() ? nullptr : &*found, key);
}

std::vector<std::string_view> Field::keys() const {
  std::vector<std::string_view> result;
  if (!*this) return result;
  expect_object();
  for (const auto& member : value_->get_ref<const json::object_t&>()) result.emplace_back(member.first);
  return result;
}

std::vector<Field> Field::elements() const {
  std::vector<Field> result;
  if (!*this) return result;
  if (!value_->is_array()) fail("write a list, in square brackets");
  for (const json& element : *value_) result.push_back(child(&element, std::to_string(result.size())));
  return result;
}

void Field::allow_keys(const std::vector<std::string_view>& known) const {
  for (const std::string_view key : keys()) {
    if (std::ranges::find(known, key) == known.end()) (*this)[key].fail("unknown key; " + suggestion(key, known));
  }
}

double Field::number(Limits range, std::string_view word) const {
  const bool numeric = *this && value_->is_number();
  const double value = numeric ? value_->get<double>() : 0;
  if (numeric && value >= range.low && value <= range.high) return value;
  const bool quoted = *this && value_->is_string();
  fail(fmt::format("write a {}number from {:g} to {:g}{}{}", range.low > 0 ? "positive " : "", range.low, range.high,
                   quoted ? ", in SI units, without quotes and with a decimal point" : "", alternative(word)));
}

int Field::integer(int low, int high, std::string_view word) const {
  if (*this && value_->is_number()) {
    const auto value = value_->get<double>();
    if (value >= low && value <= high && value == std::floor(value)) return static_cast<int>(value);
  }
  const bool quoted = *this && value_->is_string();
  fail(fmt::format("write a whole number from {} to {}{}{}", low, high, quoted ? " without quotes" : "",
                   alternative(word)));
}

bool Field::boolean() const {
  if (!*this || !value_->is_boolean()) fail("write true or false, without quotes");
  return value_->get<bool>();
}

std::string Field::text() const {
  if (!*this || !value_->is_string() || is("")) fail("write some text, in double quotes");
  return value_->get<std::string>();
}

std::vector<Field> Field::exactly(std::size_t count, std::string_view form) const {
  if (!*this || !value_->is_array() || value_->size() != count) fail(fmt::format("write {}", form));
  return elements();
}

Vec3d Field::vector(Limits range) const {
  const std::vector<Field> parts = exactly(3, "three numbers, as in [x, y, z]");
  return {parts[0].number(range), parts[1].number(range), parts[2].number(range)};
}

Vec3d Field::direction() const {
  const Vec3d value = vector();
  if (norm(value) < kPositive.low) fail("write a direction that is not zero, as in [0, 1, 0]");
  return value;
}

std::array<double, 2> Field::pair(Limits range) const {
  if (*this && value_->is_number()) return {number(range), number(range)};
  const std::vector<Field> parts = exactly(2, "two numbers, as in [a, b], or one for both");
  return {parts[0].number(range), parts[1].number(range)};
}

std::size_t Field::choice(std::span<const std::string_view> names) const {
  const auto found = std::ranges::find_if(names, [&](std::string_view name) { return is(name); });
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  if (*this && value_->is_string()) fail("unknown name; " + suggestion(value_->get<std::string>(), names));
  std::string list;
  for (const std::string_view name : names) list += fmt::format("{}\"{}\"", list.empty() ? "" : ", ", name);
  fail("write one of " + list);
}

std::string Field::note(std::string_view remark) const { return fmt::format("{}: {}: {}", name_, path_, remark); }

void Field::fail(std::string_view problem) const {
  const std::string value =
      value_ == nullptr ? "missing" : excerpt(value_->dump(-1, ' ', false, json::error_handler_t::replace));
  throw Error(fmt::format("{}: {} is {}: {}", name_, path_.empty() ? "the top level" : path_, value, problem));
}

}  // namespace sateen
