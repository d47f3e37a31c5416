// DXF files, written as text.
#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "host/garment/pattern/flat.h"

namespace sateen::test {

inline std::string dxf_at(Flat point, int which = 0) {
  return fmt::format("{}\n{}\n{}\n{}\n", 10 + which, point.x, 20 + which, point.y);
}

inline std::string dxf_point(int layer, Flat point) { return fmt::format("0\nPOINT\n8\n{}\n{}", layer, dxf_at(point)); }

inline std::string dxf_line(int layer, Flat from, Flat to) {
  return fmt::format("0\nLINE\n8\n{}\n{}{}", layer, dxf_at(from), dxf_at(to, 1));
}

inline std::string dxf_text(const std::string& words, Flat point = {}) {
  return "0\nTEXT\n8\n1\n" + dxf_at(point) + "1\n" + words + '\n';
}

inline std::string dxf_polyline(int layer, const std::vector<Flat>& points, bool is_closed = true) {
  std::string text = fmt::format("0\nPOLYLINE\n8\n{}\n70\n{:d}\n", layer, is_closed);
  for (const Flat point : points) text += "0\nVERTEX\n" + dxf_at(point);
  return text + "0\nSEQEND\n";
}

// Its edges are the bottom, the right, the top and the left.
inline std::string dxf_box(int layer, Flat size, Flat corner = {}) {
  return dxf_polyline(layer, {corner, corner + Flat{size.x, 0}, corner + size, corner + Flat{0, size.y}});
}

inline std::string dxf_block(const std::string& name, const std::string& entities) {
  return "0\nBLOCK\n2\n" + name + '\n' + entities + "0\nENDBLK\n";
}

inline std::string dxf_file(const std::string& blocks, const std::string& entities = dxf_text("Units: METRIC")) {
  return "0\nSECTION\n2\nBLOCKS\n" + blocks + "0\nENDSEC\n0\nSECTION\n2\nENTITIES\n" + entities + "0\nENDSEC\n0\nEOF\n";
}

}  // namespace sateen::test
