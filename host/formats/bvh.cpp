#include "host/formats/bvh.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "host/base/words.h"
#include "host/formats/scanner.h"
#include "host/geometry/rigid_fit.h"

namespace sateen {
namespace {

constexpr std::size_t kMostBvhJoints = 4096;
constexpr std::size_t kMostBvhFrames = 10'000'000;
constexpr auto kBvhChannels =
    std::to_array<std::string_view>({"xposition", "yposition", "zposition", "xrotation", "yrotation", "zrotation"});
constexpr std::array<Vec3d, 3> kBvhAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

struct BvhChannel {
  int joint;
  int kind;  // a place in kBvhChannels
};

struct BvhFile {
  Skeleton skeleton;
  Posture offsets;  // local
  std::vector<BvhChannel> channels;
  std::vector<float> values;  // frame by frame
  std::size_t frames = 0;
  double frame_time = 0;  // s

  // A position takes the place of the joint's offset. Rotations are about the axes as those before have turned them.
  [[nodiscard]] Posture local_at(std::size_t frame) const {
    Posture local = offsets;
    const float* value = &values[frame * channels.size()];
    for (const auto& [joint, kind] : channels) {
      const Vec3d& axis = kBvhAxes[kind % 3];
      Pose& pose = local[joint];
      if (kind < 3) {
        pose.position += (*value - dot(axis, pose.position)) * axis;
      } else {
        pose.rotation = pose.rotation * from_rotation_vector(std::fmod(*value, 360.0) * axis);
      }
      ++value;
    }
    return local;
  }

  [[nodiscard]] Posture at(double time) const {
    const double place = std::clamp(time / frame_time, 0.0, static_cast<double>(frames - 1));
    const auto frame = static_cast<std::size_t>(place);
    return posture_between(skeleton, world_posture(skeleton, local_at(frame)),
                           world_posture(skeleton, local_at(std::min(frame + 1, frames - 1))),
                           place - static_cast<double>(frame));
  }
};

// Up to its brace. It may have spaces, as in "Bip01 L Hand".
std::string read_joint_name(Scanner& scanner) {
  std::string name;
  for (std::string_view word = scanner.word(); word != "{"; word = scanner.word()) {
    if (word.empty() || lower_case(word) == "offset") scanner.fail_keyword(word, "{");
    name.append(name.empty() ? "" : " ").append(word);
    if (name.ends_with('{')) return name.substr(0, name.size() - 1);
  }
  return name;
}

void read_joint(Scanner& scanner, int parent, BvhFile& file) {
  if (file.skeleton.size() == kMostBvhJoints) {
    scanner.fail(fmt::format("it has over {} joints; export only the body's", kMostBvhJoints));
  }
  std::string name = read_joint_name(scanner);
  scanner.expect("OFFSET");
  const Vec3d offset = scanner.point<double>();
  file.offsets.push_back({{}, offset});
  file.skeleton.push_back({std::move(name), parent, parent < 0 ? offset : file.skeleton[parent].position + offset});
}

void read_channels(Scanner& scanner, int joint, BvhFile& file) {
  for (auto count = scanner.spelled<unsigned>(); count > 0; --count) {
    const std::string_view word = scanner.word();
    const auto kind = std::ranges::find(kBvhChannels, lower_case(word)) - kBvhChannels.begin();
    if (kind == std::ssize(kBvhChannels)) {
      scanner.fail(fmt::format(R"(joint "{}" has the channel "{}"; write one such as Xposition or Zrotation)",
                               excerpt(file.skeleton[joint].name), excerpt(word)));
    }
    file.channels.push_back({joint, static_cast<int>(kind)});
  }
}

void skip_end_site(Scanner& scanner) {
  read_joint_name(scanner);
  scanner.expect("OFFSET");
  scanner.point<double>();
  scanner.expect("}");
}

void read_hierarchy(Scanner& scanner, BvhFile& file) {
  scanner.expect("HIERARCHY");
  scanner.expect("ROOT");
  read_joint(scanner, -1, file);
  for (int open = 0; open >= 0;) {
    const std::string_view word = scanner.word();
    const std::string keyword = lower_case(word);
    if (keyword == "joint") {
      read_joint(scanner, open, file);
      open = static_cast<int>(file.skeleton.size()) - 1;
    } else if (keyword == "channels") {
      read_channels(scanner, open, file);
    } else if (keyword == "end") {
      skip_end_site(scanner);
    } else if (keyword == "}") {
      open = file.skeleton[open].parent;
    } else {
      scanner.fail_keyword(word, "}");
    }
  }
  if (file.channels.empty()) scanner.fail("no joint has any CHANNELS; export it again with its motion");
}

// The number after a label, with or without spaces around the colon.
template <class T>
T read_labelled(Scanner& scanner, std::string_view label) {
  if (scanner.at_end()) scanner.fail_keyword({}, label);
  const std::string_view line = scanner.rest_of_line();
  const auto bare = [](std::string_view text) {
    std::string letters = lower_case(text);
    std::erase_if(letters, [](char letter) { return letter == ' ' || letter == '\t'; });
    return letters;
  };
  const std::string text = bare(line);
  if (!text.starts_with(bare(label))) scanner.fail_keyword(line, label);
  const std::string number = text.substr(bare(label).size());
  T value{};
  if (!parse_whole(number, value)) scanner.fail(number_problem(number));
  return value;
}

void read_frames(Scanner& scanner, BvhFile& file) {
  scanner.expect("MOTION");
  file.frames = read_labelled<std::size_t>(scanner, "Frames:");
  if (file.frames == 0) scanner.fail("it has no frames; export it again with at least one");
  if (file.frames > kMostBvhFrames) {
    scanner.fail(fmt::format("it claims {} frames, and the limit is {}; cut it shorter", file.frames, kMostBvhFrames));
  }
  scanner.check_count(file.frames, "frames", kMostBvhFrames, file.channels.size());
  file.frame_time = read_labelled<double>(scanner, "Frame Time:");
  if (file.frames == 1) file.frame_time = 1;
  if (std::isnan(file.frame_time) || file.frame_time < 1e-4 || file.frame_time > 60) {
    scanner.fail("write a Frame Time in seconds, from 0.0001 to 60, such as 0.0333333");
  }
  file.values.resize(file.frames * file.channels.size());
  for (float& value : file.values) value = static_cast<float>(scanner.finite(scanner.spelled<double>()));
  if (scanner.at_end()) return;
  scanner.word();
  scanner.fail(fmt::format("it goes on after {} frames of {} channels; correct Frames or CHANNELS", file.frames,
                           file.channels.size()));
}

// Degrees: the most by which a joint turns from a frame to the next.
double turn_after(const BvhFile& file, std::size_t frame) {
  const Posture from = file.local_at(frame);
  const Posture to = file.local_at(frame + 1);
  double most = 0;
  for (std::size_t joint = 0; joint < from.size(); ++joint) {
    most = std::max(most, norm(to_rotation_vector(inverse(from[joint].rotation) * to[joint].rotation)));
  }
  return most;
}

// Conversions of the CMU database put a T pose before the motion. No limb turns by 1,200 degrees a second and stops.
bool starts_with_a_jump(const BvhFile& file) {
  if (file.frames < 3) return false;
  const double first = turn_after(file, 0);
  return first > std::max(30.0, 1200 * file.frame_time) && first > 2 * turn_after(file, 1);
}

}  // namespace

SkeletalClip parse_bvh(std::string_view bytes, std::string_view name, std::vector<std::string>& warnings) {
  Scanner scanner(bytes, name);
  auto file = std::make_shared<BvhFile>();
  read_hierarchy(scanner, *file);
  read_frames(scanner, *file);
  if (starts_with_a_jump(*file)) {
    warnings.push_back(fmt::format("{}: its first frame is a pose apart from the motion, and is left out", name));
    file->values.erase(file->values.begin(), file->values.begin() + std::ssize(file->channels));
    --file->frames;
  }
  return {file->skeleton, static_cast<double>(file->frames - 1) * file->frame_time,
          [file](double time) { return file->at(time); }};
}

}  // namespace sateen
