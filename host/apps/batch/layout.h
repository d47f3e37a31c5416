// The files of a batch's folder.
#pragma once

namespace sateen::batch {

inline constexpr int kBatchVersion = 1;

inline constexpr const char* kResultsFile = "results.jsonl";
inline constexpr const char* kSummaryFile = "summary.json";
inline constexpr const char* kGalleryFile = "index.html";
inline constexpr const char* kWorkFolder = ".sateen-batch";

// In a job's folder.
inline constexpr const char* kJobFile = "job.json";          // beside a result
inline constexpr const char* kFailureFile = "failure.json";  // of an attempt that gave none
inline constexpr const char* kThumbnailFile = "thumbnail.png";

}  // namespace sateen::batch
