#include "host/formats/dxf.h"

#include <dime/Input.h>
#include <dime/records/Record.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <complex>
#include <cstdio>
#include <map>
#include <memory>
#include <numbers>
#include <ranges>

#include "host/base/input_limits.h"
#include "host/base/text_file.h"
#include "host/base/words.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr std::string_view kBinaryDxf = "AutoCAD Binary DXF";
constexpr std::size_t kLongestDxfLine = 1000;  // dime's buffers hold little more
constexpr double kArcStep = 0.05;              // radians: a chord is then 0.01% short
constexpr double kTurn = 2 * std::numbers::pi;

// Group codes, from the DXF reference.
enum DxfCode : std::uint8_t {
  kType = 0,
  kText = 1,
  kName = 2,
  kLayer = 8,
  kVariable = 9,
  kFirstX = 10,
  kFirstY = 20,
  kRadius = 40,
  kScale = 41,
  kBulge = 42,
  kStartAngle = 50,
  kEndAngle = 51,
  kFlags = 70,
  kNormalZ = 230
};

struct DxfGroup {
  int code;
  std::string value;
};

// An entity, or a marker such as SECTION, with its groups.
struct DxfRecord {
  std::string type;
  std::vector<DxfGroup> groups;
};

struct DxfVertex {
  Uv point;
  double bulge = 0;  // the tangent of a quarter of the arc to the next
};

std::optional<std::string> read_value(dimeInput& input, int code) {
  if (!input.isBinary()) {
    const char* const line = input.readString();
    return line == nullptr ? std::nullopt : std::optional<std::string>(trimmed(line));
  }
  dimeParam value{};
  if (!dimeRecord::readRecordData(&input, code, value)) return std::nullopt;
  switch (dimeRecord::getRecordType(code)) {
    case dimeBase::dimeStringRecordType:
      return value.string_data;
    case dimeBase::dimeDoubleRecordType:
      return fmt::format("{}", value.double_data);
    case dimeBase::dimeFloatRecordType:
      return fmt::format("{}", value.float_data);
    case dimeBase::dimeInt16RecordType:
      return std::to_string(value.int16_data);
    default:
      return "";
  }
}

std::string contents_of_dxf(const std::filesystem::path& file) {
  std::string bytes = read_bytes(file);
  if (bytes.size() > kMaxTextBytes)
    throw Error(fmt::format("{} is over {} MiB; export fewer pieces", file.string(), kMaxTextBytes >> 20U));
  if (bytes.starts_with(kBinaryDxf)) return bytes;
  std::string text = decode_text(bytes, file.string()) + '\n';
  for (const auto line : std::views::split(text, '\n')) {
    if (line.size() > kLongestDxfLine)
      throw Error(file.string() + " has a line that is too long for a DXF file; export it as DXF-AAMA or DXF-ASTM");
  }
  // A blank line before the first group would put every code in a value's place.
  return text.erase(0, std::min(text.find_first_not_of(" \t\n"), text.size() - 1));
}

void add_arc(std::vector<Uv>& points, std::complex<double> centre, std::complex<double> arm, double sweep) {
  const int steps = static_cast<int>(std::ceil(std::abs(sweep) / kArcStep));
  for (int step = 1; step <= steps; ++step) {
    const std::complex<double> point = centre + arm * std::polar(1.0, sweep * step / steps);
    points.push_back({point.real(), point.imag()});
  }
}

std::vector<Uv> traced(std::vector<DxfVertex> vertices, bool is_closed) {
  if (is_closed && !vertices.empty()) vertices.push_back(vertices.front());
  std::vector<Uv> points;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    if (i > 0 && std::abs(vertices[i - 1].bulge) > 1e-6) {
      const std::complex<double> start{points.back()[0], points.back()[1]};
      const std::complex<double> chord = std::complex{vertices[i].point[0], vertices[i].point[1]} - start;
      const double sweep = 4 * std::atan(vertices[i - 1].bulge);
      const std::complex<double> arm = chord / (std::polar(1.0, sweep) - 1.0);
      add_arc(points, start - arm, arm, sweep);
      points.pop_back();
    }
    points.push_back(vertices[i].point);
  }
  return points;
}

class DxfReader {
 public:
  explicit DxfReader(const std::filesystem::path& file)
      : name_(file.string()),
        bytes_(contents_of_dxf(file)),
        stream_(fmemopen(bytes_.data(), bytes_.size(), "rb"), std::fclose) {
    if (!stream_ || !input_.setFileHandle(stream_.get())) fail("cannot be read as DXF");
    next_ = read_group();
  }

  DxfFile read() {
    for (DxfRecord record = read_record(); record.type != "EOF"; record = read_record()) take(record);
    for (DxfBlock& block : file_.blocks) {
      const auto scale = scales_.find(block.name);
      if (scale == scales_.end()) continue;
      for (DxfShape& shape : block.shapes) {
        for (Uv& point : shape.points) point = {scale->second[0] * point[0], scale->second[1] * point[1]};
      }
    }
    return std::move(file_);
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    throw Error(fmt::format("{}: near line {}, it {}; export it again as DXF-AAMA or DXF-ASTM", name_, 2 * groups_ + 1,
                            problem));
  }

  DxfGroup read_group() {
    int32 code = 0;
    const std::optional<std::string> value =
        input_.readGroupCode(code) && code >= 0 ? read_value(input_, code) : std::nullopt;
    if (!value) fail("is cut short, or is no DXF");
    ++groups_;
    return {code, *value};
  }

  DxfRecord read_record() {
    DxfRecord record{next_.value, {}};
    if (record.type == "EOF") return record;
    for (next_ = read_group(); next_.code != kType; next_ = read_group()) record.groups.push_back(next_);
    return record;
  }

  [[nodiscard]] double number(std::string text) const {
    // Some systems write their locale's decimal comma.
    std::ranges::replace(text, ',', '.');
    double value = 0;
    const char* const last = std::to_address(text.end());
    const auto [end, fault] = std::from_chars(text.data() + static_cast<int>(text.starts_with('+')), last, value);
    const bool is_number = fault == std::errc() && end == last && std::abs(value) <= kMaxCoordinate;
    if (!is_number) fail(fmt::format(R"(has "{}" for a number)", excerpt(text)));
    return value;
  }

  static std::string text(const DxfRecord& record, int code) {
    const auto found = std::ranges::find(record.groups, code, &DxfGroup::code);
    return found == record.groups.end() ? "" : found->value;
  }

  [[nodiscard]] double number(const DxfRecord& record, int code, double fallback = 0) const {
    const std::string value = text(record, code);
    return value.empty() ? fallback : number(value);
  }

  [[nodiscard]] Uv point(const DxfRecord& record, int which = 0) const {
    return {number(record, kFirstX + which), number(record, kFirstY + which)};
  }
  [[nodiscard]] bool has_flag(const DxfRecord& record, unsigned flag) const {
    return (static_cast<unsigned>(std::abs(number(record, kFlags))) & flag) != 0;
  }

  void take(const DxfRecord& record) {
    const std::string& type = record.type;
    if (type == "SECTION") {
      take_header(record);
    } else if (type == "BLOCK" || type == "ENDBLK") {
      is_in_block_ = type == "BLOCK";
      if (is_in_block_) file_.blocks.push_back({text(record, kName), {}});
    } else if (type == "INSERT" && !is_in_block_) {
      scales_.try_emplace(text(record, kName), Uv{number(record, kScale, 1), number(record, kScale + 1, 1)});
    } else if (type == "TEXT" || type == "MTEXT" || type == "POINT") {
      add(record, {point(record)});
    } else if (type == "LINE") {
      add(record, {point(record), point(record, 1)});
    } else if (type == "SPLINE" || type == "ELLIPSE") {
      add(record, {});
    } else {
      take_curve(record);
    }
  }

  void take_header(const DxfRecord& record) {
    for (std::size_t i = 1; i < record.groups.size(); ++i) {
      const DxfGroup& before = record.groups[i - 1];
      if (before.code == kVariable && before.value == "$INSUNITS")
        file_.unit_code = static_cast<int>(number(record.groups[i].value));
    }
  }

  void take_curve(const DxfRecord& record) {
    std::vector<Uv> points;
    if (record.type == "POLYLINE") {
      points = traced(read_vertices(), has_flag(record, 1));
    } else if (record.type == "LWPOLYLINE") {
      points = traced(light_vertices(record), has_flag(record, 1));
    } else if (record.type == "ARC" || record.type == "CIRCLE") {
      const double start = number(record, kStartAngle) * kTurn / 360;
      const double sweep = number(record, kEndAngle) * kTurn / 360 - start;
      const std::complex<double> centre{point(record)[0], point(record)[1]};
      const std::complex<double> arm = std::polar(std::abs(number(record, kRadius)), start);
      points = {{(centre + arm).real(), (centre + arm).imag()}};
      add_arc(points, centre, arm, sweep - kTurn * (std::ceil(sweep / kTurn) - 1));
    }
    // These are in their own frame, which a mirrored one has upside down.
    if (!points.empty() && number(record, kNormalZ, 1) < 0) {
      for (Uv& own : points) own[0] = -own[0];
    }
    if (!points.empty()) add(record, std::move(points));
  }

  std::vector<DxfVertex> read_vertices() {
    constexpr unsigned kSplineFrame = 16;
    std::vector<DxfVertex> vertices;
    while (next_.value == "VERTEX") {
      const DxfRecord vertex = read_record();
      if (!has_flag(vertex, kSplineFrame)) vertices.push_back({point(vertex), number(vertex, kBulge)});
    }
    return vertices;
  }

  [[nodiscard]] std::vector<DxfVertex> light_vertices(const DxfRecord& record) const {
    std::vector<DxfVertex> vertices;
    for (const auto& [code, value] : record.groups) {
      if (code == kFirstX) vertices.push_back({{number(value), 0}});
      if (code == kFirstY && !vertices.empty()) vertices.back().point[1] = number(value);
      if (code == kBulge && !vertices.empty()) vertices.back().bulge = number(value);
    }
    return vertices;
  }

  void add(const DxfRecord& record, std::vector<Uv> points) {
    (is_in_block_ ? file_.blocks.back().shapes : file_.loose)
        .push_back({text(record, kLayer), std::move(points), text(record, kText)});
  }

  std::string name_;
  std::string bytes_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
  dimeInput input_;
  DxfGroup next_{};  // starts the next record
  std::size_t groups_ = 0;
  bool is_in_block_ = false;
  std::map<std::string, Uv> scales_;  // by block
  DxfFile file_;
};

}  // namespace

DxfFile read_dxf(const std::filesystem::path& file) { return DxfReader(file).read(); }

}  // namespace sateen
