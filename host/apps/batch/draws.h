#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace sateen::batch {

// Replaces each range in a job, such as {"uniform": [0, 1]}, by a value. That depends only on the seed and the range's
// path, so that one more range leaves the others as they were. `place` is for messages.
void draw_ranges(nlohmann::json& job, std::uint64_t seed, std::string_view place);

}  // namespace sateen::batch
