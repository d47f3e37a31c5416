#include "host/scene/file/fabric_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "host/scene/presets.h"

namespace sateen {
namespace {

void read_value(const Field& field, const FabricKey& key, double& value) {
  value = field.number(key.limits);
  if (key.is_open && (value == key.limits.low || value == key.limits.high)) {
    field.fail(fmt::format("write a number strictly between {} and {}", key.limits.low, key.limits.high));
  }
}

void read_value(const Field& field, const FabricKey& key, FabricKey::Pair& value) { value = field.pair(key.limits); }

Fabric read_fabric(const Field& entry, Fabric fabric) {
  std::vector<std::string_view> names{"base"};
  for (const FabricKey& key : kFabricKeys) names.push_back(key.name);
  entry.allow_keys(names);
  for (const FabricKey& key : kFabricKeys) {
    if (entry[key.name]) std::visit([&](auto member) { read_value(entry[key.name], key, fabric.*member); }, key.member);
  }
  return fabric;
}

bool has_name(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

// The name that `field` holds, which must be one of the scene's own or a preset's.
std::string_view read_name(const Field& field, std::vector<std::string_view> names) {
  for (const std::string_view preset : preset_names()) {
    if (!has_name(names, preset)) names.push_back(preset);
  }
  return names[field.choice(names)];
}

// Reads a fabric after the bases that it needs and that have not been read.
void add_fabric(const Field& table, const std::vector<std::string_view>& names, std::string_view name,
                Fabrics& fabrics) {
  std::vector<std::string_view> lineage;
  std::optional<Fabric> preset;
  while (!preset && !fabrics.contains(name)) {
    lineage.push_back(name);
    const Field base = table[name]["base"];
    if (!base) break;
    name = read_name(base, names);
    // An entry hides the preset of its name from the others, but may start from it.
    if (name == lineage.back() || !has_name(names, name)) preset = preset_fabric(name);
    if (!preset && has_name(lineage, name)) {
      base.fail("this makes the fabric its own base; start from a preset, or another entry of \"fabrics\"");
    }
  }
  const auto known = fabrics.find(name);
  Fabric fabric = known == fabrics.end() ? preset.value_or(Fabric{}) : known->second;
  for (; !lineage.empty(); lineage.pop_back()) {
    fabric = read_fabric(table[lineage.back()], fabric);
    fabrics.emplace(lineage.back(), fabric);
  }
}

}  // namespace

Fabrics read_fabrics(const Field& table) {
  Fabrics fabrics;
  const std::vector<std::string_view> names = table.keys();
  for (const std::string_view name : names) add_fabric(table, names, name, fabrics);
  return fabrics;
}

NamedFabric named_fabric(const Field& field, const Fabrics& fabrics) {
  std::vector<std::string_view> names;
  names.reserve(fabrics.size());
  for (const auto& entry : fabrics) names.emplace_back(entry.first);
  const std::string name(read_name(field, names));
  return {name, fabrics.contains(name) ? fabrics.at(name) : preset_fabric(name).value_or(Fabric{})};
}

}  // namespace sateen
