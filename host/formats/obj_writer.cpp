#include <fmt/core.h>

#include <ostream>

#include "host/formats/obj.h"

namespace sateen {

std::string obj_group_name(std::string name) {
  for (std::size_t k = 0; k < name.size(); ++k) {
    const bool is_last = k + 1 == name.size();
    const bool stray_space = name[k] == ' ' && (k == 0 || is_last || name[k - 1] == ' ');
    const bool is_control = static_cast<unsigned char>(name[k]) < ' ';
    if (stray_space || is_control || name[k] == '#' || (name[k] == '\\' && is_last)) name[k] = '_';
  }
  return name.empty() ? "_" : name;
}

// fmt ignores the stream's locale, which could bring in decimal commas.
void write_obj(std::ostream& out, const Mesh& mesh, int digits) {
  for (const Vec3d& p : mesh.points) out << fmt::format("v {1:.{0}g} {2:.{0}g} {3:.{0}g}\n", digits, p.x, p.y, p.z);
  for (const Uv& uv : mesh.uvs) out << fmt::format("vt {1:.{0}g} {2:.{0}g}\n", digits, uv[0], uv[1]);
  for (std::size_t k = 0; k < mesh.triangles.size(); ++k) {
    if (!mesh.triangle_groups.empty() && (k == 0 || mesh.triangle_groups[k] != mesh.triangle_groups[k - 1])) {
      out << "g " << obj_group_name(mesh.group_names[mesh.triangle_groups[k]]) << '\n';
    }
    const auto [a, b, c] = mesh.triangles[k];
    if (mesh.uv_triangles.empty()) {
      out << fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
    } else {
      const Triangle& uv = mesh.uv_triangles[k];
      out << fmt::format("f {}/{} {}/{} {}/{}\n", a + 1, uv[0] + 1, b + 1, uv[1] + 1, c + 1, uv[2] + 1);
    }
  }
}

}  // namespace sateen
