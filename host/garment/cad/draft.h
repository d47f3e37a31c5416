// A piece as a sewing file alters it: with its darts and holes cut, its own lines, and perhaps a fold.
#pragma once

#include "host/formats/field.h"
#include "host/garment/cad/piece.h"

namespace sateen::cad {

struct NamedLine {
  std::string name;  // an edge's is its number, which all its parts share
  Polyline points;
};

// Two edges that close each other.
struct Dart {
  std::array<std::string, 2> legs;
  bool is_slit = false;  // only leads to a hole, and is no seam
};

// In the piece's own coordinates.
class Draft {
 public:
  // `unit` is the file's, in metres.
  Draft(const Piece& piece, const Field& entry, double unit);

  // Adds the mirror image of a half. Of its n edges, number k is mirrored as 2 n - 1 - k.
  void unfold();

  [[nodiscard]] int numbers() const { return numbers_; }
  [[nodiscard]] const Piece& piece() const { return *piece_; }
  // Counter-clockwise. With a fold, from one of its ends round to the other.
  [[nodiscard]] const std::vector<NamedLine>& edges() const { return edges_; }
  [[nodiscard]] const std::vector<Dart>& darts() const { return darts_; }
  [[nodiscard]] bool has_fold() const { return has_fold_; }
  // The part of a line that is inside; once unfolded, with its mirror image.
  [[nodiscard]] std::vector<Polyline> lines(std::string_view name, const Field& user) const;
  // [x, y] in the sample size, or the name of a drill hole.
  [[nodiscard]] Flat point(const Field& field) const;

 private:
  [[nodiscard]] Polyline loop() const;
  [[nodiscard]] Polyline inside_of(const Polyline& line) const;
  void remove_fold(int edge, const Field& field);
  std::size_t split_at(Flat point);
  void cut_dart(const Field& field);
  void cut_wedge(Polyline legs);
  void cut_hole(Polyline hole, bool is_dart);
  std::string add_dart(bool is_slit);

  const Piece* piece_;
  double unit_;
  int numbers_;  // of its edges
  std::vector<NamedLine> edges_;
  std::vector<NamedLine> lines_;
  std::vector<Dart> darts_;
  bool has_fold_ = false;
};

}  // namespace sateen::cad
