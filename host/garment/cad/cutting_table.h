// The "pieces" of a sewing file, cut out as blanks, and the names by which the rest of the file knows their parts.
#pragma once

#include "host/garment/cad/blank.h"
#include "host/garment/cad/draft.h"
#include "host/garment/cad/style.h"

namespace sateen::cad {

// One cut of a draft: a whole blank, or half of one that is cut on the fold.
struct Half {
  int blank = 0;
  Hand hand = Hand::kNeither;
  Flat origin, x_axis{1, 0}, y_axis{0, 1};         // of the draft, in the blank
  std::map<std::string, std::vector<int>> tracks;  // by name, in the draft's order

  [[nodiscard]] Flat placed(Flat point) const { return origin + point.x * x_axis + point.y * y_axis; }
  [[nodiscard]] bool is_mirrored() const { return cross(x_axis, y_axis) < 0; }
};

struct CutPiece {
  Draft draft;
  std::vector<Half> halves;  // as drawn, and then perhaps mirrored
};

// As in "front.left:3-5[10:-20]".
struct Reference {
  std::string piece;
  Hand hand = Hand::kNeither;
  std::string part;                            // empty for the piece itself
  std::array<std::optional<double>, 2> range;  // m
};

class CuttingTable {
 public:
  CuttingTable(const Style& style, const Field& pieces);

  [[nodiscard]] Blanks& blanks() { return blanks_; }
  [[nodiscard]] std::map<std::string, CutPiece, std::less<>>& pieces() { return pieces_; }
  [[nodiscard]] double unit() const { return unit_; }

  // Those of a text, which has " + " between them.
  [[nodiscard]] std::vector<Reference> references(const Field& field, std::string_view text) const;
  // For which something with these references is made: both, if none of them is of one side only.
  [[nodiscard]] std::vector<Hand> hands_of(std::span<const Reference> references, const Field& field) const;
  Half& half_of(const Reference& reference, Hand hand);
  // The way that its blank's tracks run.
  Path path_of(const Reference& reference, Hand hand, const Field& field);
  Path path_of(Half& half, const std::string& name);

 private:
  [[nodiscard]] Reference reference(const Field& field, std::string_view text) const;
  void cut(std::string_view name, const Field& entry, int depth);
  void cut_blanks(CutPiece& piece, const Blank& blank, const Field& entry, Hand hand);
  void apply(CutPiece& piece, const Reference& host, const Field& entry);

  const Style& style_;
  Field entries_;
  double unit_;
  std::map<std::string, CutPiece, std::less<>> pieces_;
  Blanks blanks_;
};

}  // namespace sateen::cad
