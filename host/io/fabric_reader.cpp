#include "host/io/fabric_reader.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "host/scene/presets.h"

namespace sateen {
namespace {

double read_poisson(const Field& field) {
  const double ratio = field.number({-1, 1});
  if (std::abs(ratio) == 1) field.fail("write a number strictly between -1 and 1");
  return ratio;
}

Fabric read_fabric(const Field& entry, Fabric fabric) {
  entry.allow_keys({"base", "density", "stretch", "shear", "poisson", "bending", "thickness", "compression", "friction",
                    "restitution", "damping", "drag", "strain_limit", "drag_coefficient", "lift_coefficient",
                    "skin_coefficient", "tear_strain", "yield_strain", "yield_curvature"});
  fabric.density = entry["density"].number_or(fabric.density, kPositive);
  if (entry["stretch"]) fabric.stretch = entry["stretch"].pair(kStiffness);
  fabric.shear = entry["shear"].number_or(fabric.shear, kStiffness);
  if (entry["poisson"]) fabric.poisson = read_poisson(entry["poisson"]);
  if (entry["bending"]) fabric.bending = entry["bending"].pair(kStiffness);
  fabric.thickness = entry["thickness"].number_or(fabric.thickness, kPositive);
  fabric.compression = entry["compression"].number_or(fabric.compression, kPositiveStiffness);
  fabric.friction = entry["friction"].number_or(fabric.friction, kZeroOrMore);
  fabric.restitution = entry["restitution"].number_or(fabric.restitution, kRestitution);
  fabric.damping = entry["damping"].number_or(fabric.damping, kZeroOrMore);
  fabric.drag = entry["drag"].number_or(fabric.drag, kZeroOrMore);
  fabric.strain_limit = entry["strain_limit"].number_or(fabric.strain_limit, kPositive);
  fabric.drag_coefficient = entry["drag_coefficient"].number_or(fabric.drag_coefficient, kAirCoefficient);
  fabric.lift_coefficient = entry["lift_coefficient"].number_or(fabric.lift_coefficient, kAirCoefficient);
  fabric.skin_coefficient = entry["skin_coefficient"].number_or(fabric.skin_coefficient, kAirCoefficient);
  fabric.tear_strain = entry["tear_strain"].number_or(fabric.tear_strain, kPositive);
  fabric.yield_strain = entry["yield_strain"].number_or(fabric.yield_strain, kPositive);
  fabric.yield_curvature = entry["yield_curvature"].number_or(fabric.yield_curvature, kPositive);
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
