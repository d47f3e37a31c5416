#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace sateen {

// Reads a body's measurements from GarmentCode's YAML, a mapping under `body:`. Names are put in lower case. The
// file's centimetres become metres. Angles (arm_pose_angle, hip_inclination, shoulder_incl) stay in degrees.
std::map<std::string, double> load_measurements(const std::filesystem::path& file);

}  // namespace sateen
