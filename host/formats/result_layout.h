// The files of a result.
#pragma once

namespace sateen {

inline constexpr int kResultVersion = 1;

inline constexpr const char* kFramesFile = "frames.npy";
inline constexpr const char* kFinalFile = "final.npy";
inline constexpr const char* kTrianglesFile = "triangles.npy";
inline constexpr const char* kSegmentsFile = "segments.npy";
inline constexpr const char* kRadiiFile = "radii.npy";
inline constexpr const char* kCollidersFile = "colliders.npy";
inline constexpr const char* kObjFile = "final.obj";
inline constexpr const char* kReportFile = "report.json";
inline constexpr const char* kSceneFile = "scene.json";
inline constexpr const char* kCheckpointFile = "checkpoint.bin";

inline constexpr int kPoseSize = 7;  // position, then the quaternion's w, x, y, z

// Not in a report, but said of one that was cut short.
inline constexpr const char* kStatusDamaged = "damaged";

// The two statuses of a report that are no failure.
inline constexpr const char* kStatusOk = "ok";
inline constexpr const char* kStatusInterrupted = "interrupted";

}  // namespace sateen
