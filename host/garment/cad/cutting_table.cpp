#include "host/garment/cad/cutting_table.h"

#include <fmt/core.h>

#include <charconv>
#include <numbers>
#include <ranges>
#include <utility>

#include "host/base/words.h"

namespace sateen::cad {
namespace {

enum Place : std::uint8_t { kFront, kBack, kNeck, kWaist, kArm, kLeg };
constexpr auto kPlaceNames = std::to_array<std::string_view>({"front", "back", "neck", "waist", "arm", "leg"});
constexpr auto kHandNames = std::to_array<std::string_view>({"left", "right"});
constexpr auto kLevelNames = std::to_array<std::string_view>({"shoulders", "waist"});
constexpr std::size_t kMostPieces = 500;
constexpr int kDeepestStack = 8;

Hand other_than(Hand hand) { return hand == Hand::kLeft ? Hand::kRight : Hand::kLeft; }

template <class Number>
std::optional<Number> number_in(std::string_view text) {
  Number value{};
  const char* const last = std::to_address(text.end());
  const auto [end, fault] = std::from_chars(std::to_address(text.begin()), last, value);
  return fault == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

// Takes what follows the first `mark` off the text.
std::optional<std::string_view> split_off(std::string_view& text, char mark) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  return std::exchange(text, text.substr(0, at)).substr(at + 1);
}

Region region_of(Place place, Hand hand) {
  if (place == kArm) return hand == Hand::kRight ? Region::kRightArm : Region::kLeftArm;
  if (place == kLeg) return hand == Hand::kRight ? Region::kRightLeg : Region::kLeftLeg;
  return static_cast<Region>(place);
}

// A mirror image runs backwards, so that its loop is counter-clockwise too.
void add_track(Blank& blank, Half& half, const NamedLine& line) {
  Polyline points = line.points;
  for (Flat& point : points) point = half.placed(point);
  std::vector<int>& named = half.tracks[line.name];
  named.insert(half.is_mirrored() ? named.begin() : named.end(), static_cast<int>(blank.tracks.size()));
  blank.tracks.emplace_back(half.is_mirrored() ? reversed(points) : points);
}

void add_edges(Blank& blank, Half& half, std::vector<NamedLine> edges) {
  if (half.is_mirrored()) std::ranges::reverse(edges);
  for (const NamedLine& edge : edges) add_track(blank, half, edge);
  blank.edges = static_cast<int>(blank.tracks.size());
}

// Across the line through `through` along the unit vector `along`.
Half mirrored(const Half& half, Flat through, Flat along) {
  const auto reflected = [&](Flat way) { return 2 * dot(way, along) * along - way; };
  return {
      half.blank, half.hand, through + reflected(half.origin - through), reflected(half.x_axis), reflected(half.y_axis),
      {}};
}

Flat centre_of(const Piece& piece) { return 0.5 * bounds_of(piece.edges)[1]; }

// The names of the edges from one number round to another, or of one edge or line.
std::vector<std::string> names_in(std::string_view part, const Draft& draft, const Field& field) {
  const std::string whole(part);
  const std::optional<std::string_view> after = split_off(part, '-');
  const std::optional<int> first = number_in<int>(part);
  if (!first) return {whole};
  const int count = draft.numbers();
  const int last = after ? number_in<int>(*after).value_or(-1) : *first;
  if (last < 0 || std::max(*first, last) >= count)
    field.fail(fmt::format("{} has the edges 0 to {}; name one, or a run such as 0-1", draft.piece().name, count - 1));
  std::vector<std::string> names;
  for (int step = 0; step <= (last - *first + count) % count; ++step)
    names.push_back(std::to_string((*first + step) % count));
  return names;
}

}  // namespace

CuttingTable::CuttingTable(const Style& style, const Field& pieces)
    : style_(style), entries_(pieces), unit_(kUnitLengths[style.unit]) {
  std::vector<std::string_view> names = pieces.keys();
  if (names.empty() || names.size() > kMostPieces) pieces.fail(fmt::format("list 1 to {} pieces to cut", kMostPieces));
  // Of three layers at a seam, the first two are hinged, and those should be the shell's.
  std::ranges::stable_partition(names,
                                [&](std::string_view name) { return !pieces[name]["on"] && !pieces[name]["under"]; });
  for (const std::string_view name : names) cut(name, pieces[name], 0);
}

// A host is cut before what lies on it.
void CuttingTable::cut(std::string_view name, const Field& entry, int depth) {
  if (pieces_.contains(name)) return;
  entry.allow_keys({"piece", "place", "from", "side", "pair", "fold", "turn", "shift", "on", "under", "at", "fused",
                    "lines", "darts"});
  if (name.empty() || name.find_first_of(".:+[~ ") != std::string_view::npos)
    entry.fail("name it without a space or any of . : + [ ~");
  if (name == "buttons") entry.fail("the buttons have this name; choose another");
  const int ways = static_cast<int>(std::ranges::count_if(
      std::array{"place", "on", "under"}, [&](const char* key) { return static_cast<bool>(entry[key]); }));
  if (ways != 1)
    entry.fail(
        R"(say where it starts, with one of "place" (front, back, neck, waist, arm or leg), "on" and "under"; or remove the piece)");
  if (depth > kDeepestStack) entry.fail("it lies on itself, or on too many others; put one of them in a \"place\"");
  std::vector<std::string_view> known(style_.pieces.size());
  std::ranges::transform(style_.pieces, known.begin(), &Piece::name);
  const std::string drawn = entry["piece"].text();
  if (style_.faults.contains(drawn)) entry["piece"].fail(style_.faults.at(drawn));
  CutPiece piece{Draft(style_.pieces[entry["piece"].choice(known)], entry, unit_), {}};
  Blank blank;
  blank.name = name;
  blank.is_fused = entry["fused"] && entry["fused"].boolean();
  if (entry["shift"]) blank.shift = unit_ * flat_of(entry["shift"].pair({-2 / unit_, 2 / unit_}));
  if (const Field over = entry["on"] ? entry["on"] : entry["under"]) {
    const Reference host = reference(over, over.text());
    cut(host.piece, entries_[host.piece], depth + 1);
    const Half& beneath = half_of(host, pieces_.at(host.piece).halves.front().hand);
    blank.chart = blanks_[beneath.blank].chart;
    cut_blanks(piece, blank, entry, beneath.hand);
    apply(piece, host, entry);
  } else {
    const auto place = static_cast<Place>(entry["place"].choice(kPlaceNames));
    const Hand hand = entry["side"].choice_or(place >= kArm ? Hand::kLeft : Hand::kNeither, kHandNames);
    blank.chart = {region_of(place, hand), entry["from"] && entry["from"].choice(kLevelNames) == 1};
    cut_blanks(piece, blank, entry, hand);
    for (const Half& half : piece.halves) blanks_[half.blank].chart.region = region_of(place, blanks_[half.blank].hand);
  }
  pieces_.emplace(name, std::move(piece));
}

void CuttingTable::cut_blanks(CutPiece& piece, const Blank& blank, const Field& entry, Hand hand) {
  // On a limb, left and right tell the two limbs apart, and so cannot name the halves.
  if (blank.chart.region >= Region::kLeftArm) piece.draft.unfold();
  const Draft& draft = piece.draft;
  const bool is_pair = entry["pair"] && entry["pair"].boolean();
  if (is_pair && draft.has_fold())
    entry["pair"].fail(R"(the piece is cut on the fold; remove this, or write "fold": "none")");
  if (is_pair && hand == Hand::kNeither) hand = Hand::kLeft;
  const double turn = entry["turn"].number_or(0, {-360, 360}) * std::numbers::pi / 180;
  const Half drawn{0, hand, {}, turned({1, 0}, turn), turned({0, 1}, turn), {}};
  for (int copy = 0; copy < (is_pair ? 2 : 1); ++copy) {
    Half half = copy == 0 ? drawn : mirrored(drawn, {}, {0, 1});
    half.blank = static_cast<int>(blanks_.size());
    Blank& own = blanks_.emplace_back(blank);
    own.hand = half.hand = copy == 0 ? hand : other_than(hand);
    if (is_pair) own.name += own.hand == Hand::kLeft ? "_left" : "_right";
    if (const std::optional<Flat> grain = draft.piece().grain) own.grain = half.placed(*grain) - half.origin;
    add_edges(own, half, draft.edges());
    own.middle = (own.bounds()[0].x + own.bounds()[1].x) / 2;
    piece.halves.push_back(half);
    if (!draft.has_fold()) continue;
    const Flat start = half.placed(draft.edges().front().points.front());
    const Flat along = half.placed(draft.edges().back().points.back()) - start;
    Half other = mirrored(half, start, 1 / norm(along) * along);
    add_edges(own, other, draft.edges());
    const double fold = (start + 0.5 * along).x;
    // Only the front's chart has the body's left at +x.
    const bool is_left = (own.middle > fold) == (own.chart.region == Region::kFront);
    own.middle = fold;
    own.hand = Hand::kNeither;
    piece.halves.back().hand = is_left ? Hand::kLeft : Hand::kRight;
    other.hand = other_than(piece.halves.back().hand);
    piece.halves.push_back(other);
  }
}

void CuttingTable::apply(CutPiece& piece, const Reference& host, const Field& entry) {
  const CutPiece& beneath = pieces_.at(host.piece);
  for (const Half& half : piece.halves) {
    Blank& blank = blanks_[half.blank];
    if (blank.host >= 0) continue;
    const Half& own_host = half_of({host.piece, Hand::kNeither, {}, {}}, half.hand);
    blank.host = own_host.blank;
    blank.chart = blanks_[blank.host].chart;
    blank.layer = blanks_[blank.host].layer + (entry["on"] ? 1 : -1);
    const Flat centre = centre_of(piece.draft.piece());
    if (entry["at"]) {
      blank.on_host = own_host.placed(beneath.draft.point(entry["at"])) - half.placed(centre);
    } else if (&beneath.draft.piece() == &piece.draft.piece()) {
      blank.on_host = own_host.placed(centre) - half.placed(centre);
    }
  }
}

Reference CuttingTable::reference(const Field& field, std::string_view text) const {
  Reference result;
  if (std::optional<std::string_view> range = split_off(text, '[')) {
    const std::optional<std::string_view> rest = split_off(*range, ']');
    const std::optional<std::string_view> second = split_off(*range, ':');
    const std::array ends{*range, second.value_or("")};
    for (int k = 0; k < 2; ++k) {
      const std::optional<double> end = number_in<double>(ends[k]);
      if (rest != "" || !second || (!ends[k].empty() && !std::isfinite(end.value_or(NAN))))
        field.fail("write a range as [20:150], [:-20] or the like");
      if (end) result.range[k] = unit_ * *end;
    }
  }
  result.part = split_off(text, ':').value_or("");
  if (const std::optional<std::string_view> hand = split_off(text, '.')) {
    if (std::ranges::count(kHandNames, *hand) == 0) field.fail(R"(after the dot, write "left" or "right")");
    result.hand = *hand == kHandNames[0] ? Hand::kLeft : Hand::kRight;
  }
  const std::vector<std::string_view> names = entries_.keys();
  if (std::ranges::count(names, text) == 0)
    field.fail(fmt::format(R"(there is no piece "{}"; {})", excerpt(text), suggestion(text, names)));
  result.piece = text;
  return result;
}

std::vector<Reference> CuttingTable::references(const Field& field, std::string_view text) const {
  std::string compact(text);
  std::erase(compact, ' ');
  std::vector<Reference> result;
  for (const auto part : std::views::split(compact, '+'))
    result.push_back(reference(field, {part.begin(), part.end()}));
  if (result.empty()) field.fail(R"(name an edge, as in "front:2")");
  return result;
}

std::vector<Hand> CuttingTable::hands_of(std::span<const Reference> references, const Field& field) const {
  std::optional<Hand> sided;
  const Reference* whole = nullptr;
  const Reference* twofold = nullptr;
  for (const Reference& own : references) {
    const std::vector<Half>& halves = pieces_.at(own.piece).halves;
    const Hand hand = own.hand == Hand::kNeither && halves.size() == 1 ? halves[0].hand : own.hand;
    if (hand == Hand::kNeither) {
      (halves.size() == 1 ? whole : twofold) = &own;
    } else if (std::ranges::count(halves, hand, &Half::hand) == 0) {
      field.fail(fmt::format("{} is cut once, and not for that side; leave out what follows its dot", own.piece));
    } else if (!sided) {
      sided = hand;
    }
  }
  if (sided || twofold == nullptr) return {sided.value_or(Hand::kNeither)};
  if (whole == nullptr) return {Hand::kLeft, Hand::kRight};
  field.fail(fmt::format(R"({0} is cut whole, so write a seam for each of "{1}.left" and "{1}.right")", whole->piece,
                         twofold->piece));
}

Half& CuttingTable::half_of(const Reference& reference, Hand hand) {
  std::vector<Half>& halves = pieces_.at(reference.piece).halves;
  const auto found = std::ranges::find(halves, reference.hand == Hand::kNeither ? hand : reference.hand, &Half::hand);
  return found == halves.end() ? halves.front() : *found;
}

Path CuttingTable::path_of(Half& half, const std::string& name) {
  Path path;
  for (const int track : half.tracks[name]) {
    const Run run{half.blank, track, 0, *blanks_[half.blank].tracks[track].cuts.rbegin()};
    path.push_back(half.is_mirrored() ? reversed(Path{run}).front() : run);
  }
  return path;
}

Path CuttingTable::path_of(const Reference& reference, Hand hand, const Field& field) {
  Half& half = half_of(reference, hand);
  const Draft& draft = pieces_.at(reference.piece).draft;
  Path path;
  for (const std::string& name : names_in(reference.part, draft, field)) {
    if (!number_in<int>(name) && !half.tracks.contains(name)) {
      for (const Polyline& line : draft.lines(name, field)) add_track(blanks_[half.blank], half, {name, line});
    }
    std::ranges::copy(path_of(half, name), std::back_inserter(path));
  }
  const double length = length_of(path);
  if (path.empty()) field.fail("that edge is the fold, or the mouth of a dart; name another");
  const auto place = [&](int k) {
    const double given = reference.range[k].value_or(k * length);
    return given < 0 ? given + length : given;
  };
  if (place(0) < 0 || place(1) > length + kSnap || place(1) - place(0) < kSnap / 10) {
    field.fail(
        fmt::format("{}:{} is {:.4g} long; give a range within that", reference.piece, reference.part, length / unit_));
  }
  path = part_of(path, place(0), place(1));
  for (Run& run : path) {
    for (double* end : {&run.from, &run.to}) *end = blanks_[run.blank].tracks[run.track].cut(*end, kSnap);
  }
  std::erase_if(path, [](const Run& run) { return run.from == run.to; });
  if (path.empty()) field.fail("the range is too short to sew; lengthen it");
  return half.is_mirrored() ? reversed(path) : path;
}

}  // namespace sateen::cad
