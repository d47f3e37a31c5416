// The nodes of a glTF file as a skeleton, whose rest pose is the file's without a clip.
#pragma once

#include <optional>

#include "host/formats/gltf_clip.h"
#include "host/geometry/skeleton.h"

namespace sateen {

// Its joints are in GltfClip::order(). A joint that the clip scales keeps its size. Without a clip it rests.
SkeletalClip skeletal_clip(const GltfFile& file, std::optional<int> clip);

// A clip without a name has an empty one.
std::vector<std::string> clip_names_of(const GltfFile& file);

}  // namespace sateen
