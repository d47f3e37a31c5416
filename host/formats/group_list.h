#pragma once

#include <map>
#include <string>

#include "host/geometry/mesh.h"

namespace sateen {

// Puts the triangles of a mesh into groups as it is read.
class GroupList {
 public:
  // The triangles before `end` that are in no group yet join this one.
  void claim(Mesh& mesh, std::size_t end, const std::string& name) {
    if (mesh.triangle_groups.size() == end) return;
    const auto [entry, is_new] = indices_.try_emplace(name.empty() ? "default" : name, indices_.size());
    if (is_new) mesh.group_names.push_back(entry->first);
    mesh.triangle_groups.resize(end, entry->second);
  }

 private:
  std::map<std::string, int> indices_;
};

}  // namespace sateen
