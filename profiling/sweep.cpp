// Measures the solver's constants: each in turn takes its default and its neighbours, in the experiments that it
// bears on. Prints Markdown tables.
//
//   sweep                              every table
//   sweep CONSTANT...                  those tables
//   sweep CONSTANT=A,B,... [CONSTANT=X]... [EXPERIMENT]...   the first constant's values, with others set
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ctime>
#include <exception>
#include <map>
#include <sstream>

#include "sateen/error.h"
#include "tests/support/laws.h"
#include "tests/support/layers.h"

namespace sateen::test {
namespace {

using Experiment = std::function<std::string(const Setup&)>;

Experiment flap(const Flap& sheet) {
  return [=](const Setup& setup) { return fmt::format("{:.1f} mm", flap_error(sheet, setup)); };
}

Experiment settled(Settled (*law)(int, const Setup&), int side) {
  return [=](const Setup& setup) {
    const Settled result = law(side, setup);
    return fmt::format("{:.4f}, {:.0e} m/s", result.value, result.speed);
  };
}

std::string describe(const Ordeal& ordeal) {
  return fmt::format("{} crossed, {:.2f} mm, {:.0e} J", ordeal.crossings, 1e3 * ordeal.held_back, ordeal.energy);
}

std::map<std::string, Experiment> experiments() {
  return {
      {"flap_33", flap({33})},
      {"flap_65", flap({65})},
      {"flap_65_irregular", flap({65, 0.3})},
      {"flap_65_stiff", flap({65, 0, 30, 5e4})},
      {"flap_65_small", flap({65, 0, 15})},
      {"flap_129", flap({129})},
      {"flap_257", flap({257})},
      {"hang_65", [](const Setup& s) { return fmt::format("{:.3f}", hang_ratio(65, 0.3, 1000, s)); }},
      {"cantilever_1", settled([](int g, const Setup& s) { return cantilever_ratio(g, 0, s); }, 1)},
      {"cantilever_10", settled([](int g, const Setup& s) { return cantilever_ratio(g, 0, s); }, 10)},
      {"cantilever_100", settled([](int g, const Setup& s) { return cantilever_ratio(g, 0.2, s); }, 100)},
      {"cantilever_irregular", settled([](int g, const Setup& s) { return cantilever_ratio(g, 0.3, s); }, 1)},
      {"chain",
       [](const Setup& s) {
         const Chain chain = hanging_chain(1e-2, s);
         return fmt::format("{:.1e}, {:.0e} J", chain.strain, chain.energy);
       }},
      {"creep", [](const Setup& s) { return fmt::format("{:.4f} mm", creep(20, 0.5, 3, s)); }},
      {"slide", [](const Setup& s) { return fmt::format("{:.3f}", slide_ratio(30, 0.3, s)); }},
      {"slide_on_mesh",
       [](const Setup& s) {
         const Collider slope = mesh_collider(grid_mesh({61, 31, 0.015, 0.3}), {-0.15, 0, -0.22});
         return fmt::format("{:.3f}", slide_ratio(30, 0.3, s, slope));
       }},
      {"landing",
       [](const Setup& s) {
         const Landing result = landing(8, s);
         return fmt::format("{:.1f} mm, {:.0e} J", 1e3 * result.rebound, result.energy);
       }},
      {"drape", settled([](int side, const Setup& s) { return drape_reaction(side, s); }, 41)},
      {"silk", settled([](int side, const Setup& s) { return drape_reaction(side, s, kSilk); }, 41)},
      {"snatch", [](const Setup& s) { return fmt::format("{:.0e} m/s", shaken_speed(41, s, kSilk)); }},
      {"snatch_cotton", [](const Setup& s) { return fmt::format("{:.0e} m/s", shaken_speed(41, s, kCotton)); }},
      {"corner",
       [](const Setup& s) {
         const Impact hit = corner_impact(s);
         return fmt::format("{:.1f} m/s, {:.2f} mm", hit.top_speed, 1e3 * hit.held_back);
       }},
      {"pinch", [](const Setup& s) { return fmt::format("{:.2f} mm", pinch_slip(0.5, s)); }},
      {"limit", settled(limited_strain, 33)},
      {"twist", [](const Setup& s) { return describe(twist({}, 3, 41, s)); }},
      {"soft_twist", [](const Setup& s) { return describe(twist({.compression = 2e4}, 3, 41, s)); }},
      {"stack", [](const Setup& s) { return fmt::format("{:.0e} m/s", stack(10, 8, {}, s).top_speed); }},
      {"bullet", [](const Setup& s) { return describe(bullet(4, 13, 10, s)); }},
      {"heap", [](const Setup& s) { return fmt::format("{}", heap_crossings(SelfContact::kParticles, s)); }},
  };
}

void set(Setup& setup, const std::string& name, double value) {
  const std::map<std::string, float Tuning::*> constants{
      {"relaxation", &Tuning::relaxation},
      {"patch_stiffness", &Tuning::patch_stiffness},
      {"stiff_bending", &Tuning::stiff_bending},
      {"soft_bending", &Tuning::soft_bending},
      {"last_level", &Tuning::last_level},
      {"leaps_per_descent", &Tuning::leaps_per_descent},
      {"leap_damping", &Tuning::leap_damping},
      {"row_reach", &Tuning::row_reach},
      {"wrinkle_knee", &Tuning::wrinkle_knee},
      {"limit_knee", &Tuning::limit_knee},
      {"least_jolt", &Tuning::least_jolt},
      {"most_stride", &Tuning::most_stride},
      {"usual_load", &Tuning::usual_load},
      {"hard_penalty", &Tuning::hard_penalty},
      {"hard_keep", &Tuning::hard_keep},
      {"limit_keep", &Tuning::limit_keep},
      {"pair_parting", &Tuning::pair_parting},
      {"pair_penalty", &Tuning::pair_penalty},
      {"contact_penalty", &Tuning::contact_penalty},
      {"contact_stretch", &Tuning::contact_stretch},
      {"friction_penalty", &Tuning::friction_penalty},
      {"recovery", &Tuning::recovery},
      {"slight_error", &Tuning::slight_error},
      {"slight_recovery", &Tuning::slight_recovery},
      {"layer_penalty", &Tuning::layer_penalty},
      {"layer_friction_penalty", &Tuning::layer_friction_penalty},
      {"layer_dual_step", &Tuning::layer_dual_step},
      {"edge_margin", &Tuning::edge_margin},
      {"cluster_pair_skin", &Tuning::cluster_pair_skin},
      {"cluster_pair_lookout", &Tuning::cluster_pair_lookout},
      {"wall", &Tuning::wall},
      {"cone", &Tuning::cone},
      {"pair_skin", &Tuning::pair_skin},
      {"contact_parting", &Tuning::contact_parting},
      {"flesh_pressure", &Tuning::flesh_pressure},
      {"flesh_density", &Tuning::flesh_density},
      {"flesh_return", &Tuning::flesh_return},
      {"firm_depth", &Tuning::firm_depth},
      {"firm_damping", &Tuning::firm_damping},
      {"support_penalty", &Tuning::support_penalty},
      {"least_impact", &Tuning::least_impact},
      {"lookahead", &Tuning::lookahead},
      {"candidate_skin", &Tuning::candidate_skin},
  };
  if (name == "substeps") {
    setup.substeps = static_cast<int>(value);
  } else if (name == "iterations") {
    setup.iterations = static_cast<int>(value);
  } else if (name == "rounds") {
    setup.options.tuning.rounds = static_cast<int>(value);
  } else if (constants.contains(name)) {
    setup.options.tuning.*constants.at(name) = static_cast<float>(value);
  } else {
    throw Error("there is no constant " + name);
  }
}

struct Table {
  std::string constant;
  std::vector<double> values;
  std::vector<std::string> experiments;
};

std::vector<Table> tables() {
  const std::vector<std::string> layers{"twist", "soft_twist", "stack", "bullet"};
  return {
      {"substeps", {8, 16, 32}, {"flap_33", "flap_65", "flap_65_stiff"}},
      {"iterations", {1, 2, 4}, {"flap_65", "flap_65_stiff"}},
      {"relaxation", {1, 1.5, 1.9}, {"flap_65_irregular", "cantilever_10"}},
      {"patch_stiffness", {0.1, 0.3, 1}, {"flap_65_irregular", "flap_65_stiff", "snatch"}},
      {"stiff_bending", {0, 0.25, 1e9}, {"flap_65", "cantilever_10"}},
      {"least_jolt", {0.0003, 0.002, 1e9}, {"flap_65", "snatch"}},
      {"most_stride", {0, 0.25}, {"flap_65_stiff", "snatch"}},
      {"hard_keep", {0, 0.25, 0.5, 0.75}, {"chain"}},
      {"hard_penalty", {2, 8, 32}, {"chain", "limit"}},
      {"limit_keep", {0.25, 0.95, 0.99}, {"limit"}},
      {"pair_penalty", {0, 2, 8, 32}, {"heap"}},
      {"contact_penalty", {1, 8, 32}, {"landing", "slide", "pinch"}},
      {"contact_stretch", {0, 1, 4}, {"corner", "landing", "slide_on_mesh"}},
      {"friction_penalty", {1, 8, 32}, {"creep", "slide", "pinch"}},
      {"recovery", {0.01, 0.05, 1}, {"drape", "pinch"}},
      {"cone", {0.05, 0.25, 0.5}, {"slide_on_mesh", "corner"}},
      {"wall", {0.1, 0.25, 0.5}, layers},
      {"rounds", {1, 4, 16, 64}, layers},
      {"layer_penalty", {1, 4, 16}, layers},
      {"layer_dual_step", {0.25, 0.5, 1}, layers},
      {"edge_margin", {0.8, 1}, layers},
      {"slight_error", {0, 0.1}, layers},
  };
}

std::string cell(const Experiment& experiment, const Setup& setup) {
  const std::clock_t start = std::clock();
  try {
    const std::string result = experiment(setup);
    return fmt::format("{} ({:.1f} s)", result, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  } catch (const Error& error) {
    return error.what();
  }
}

void print(const Table& table, Setup setup) {
  const auto known = experiments();
  for (const std::string& name : table.experiments) {
    if (!known.contains(name)) throw Error("there is no experiment " + name);
  }
  fmt::print("\n| {} | {} |\n|---|", table.constant, fmt::join(table.experiments, " | "));
  for (std::size_t i = 0; i < table.experiments.size(); ++i) fmt::print("---|");
  for (const double value : table.values) {
    set(setup, table.constant, value);
    fmt::print("\n| {} |", value);
    for (const std::string& name : table.experiments) fmt::print(" {} |", cell(known.at(name), setup));
    std::fflush(stdout);
  }
  fmt::print("\n");
}

// "name=1,2,3"
Table parse(const std::string& argument) {
  Table table{argument.substr(0, argument.find('=')), {}, {}};
  std::istringstream values(argument.substr(argument.find('=') + 1));
  for (std::string value; std::getline(values, value, ',');) table.values.push_back(std::stod(value));
  return table;
}

void sweep(const std::vector<std::string>& arguments) {
  Setup setup;
  setup.options.threads = 1;
  if (arguments.empty() || arguments[0].find('=') == std::string::npos) {
    for (const std::string& name : arguments) {
      if (std::ranges::count(tables(), name, &Table::constant) == 0) throw Error("there is no table for " + name);
    }
    for (const Table& table : tables()) {
      if (arguments.empty() || std::ranges::count(arguments, table.constant) > 0) print(table, setup);
    }
    return;
  }
  Table table = parse(arguments[0]);
  for (const std::string& argument : std::span(arguments).subspan(1)) {
    if (argument.find('=') == std::string::npos) {
      table.experiments.push_back(argument);
    } else {
      set(setup, parse(argument).constant, parse(argument).values.at(0));
    }
  }
  print(table, setup);
}

}  // namespace
}  // namespace sateen::test

int main(int argc, char** argv) {
  try {
    sateen::test::sweep({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "sweep: %s\n", error.what());
    return 2;
  }
}
