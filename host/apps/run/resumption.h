// What a run finds in its folder.
#pragma once

#include "host/apps/run/run.h"
#include "host/apps/run/run_checkpoint.h"

namespace sateen {

// With neither `finished` nor `checkpoint`, the run starts from frame 0.
struct Resumption {
  std::optional<ReportSummary> finished;    // the folder's result, which is already that of this scene
  std::optional<RunCheckpoint> checkpoint;  // its scene's files and its frames are staged
  std::filesystem::path file;               // of the checkpoint
};

// Leaves the staging folder as the run needs it. Throws, and loses nothing, if the job may neither go on nor start
// anew.
Resumption prepare_folder(ResultFolder& folder, const RunJob& job, std::vector<std::string>& warnings);

// The Error for a checkpoint that cannot serve.
[[noreturn]] void refuse_to_resume(const std::filesystem::path& file, const std::string& reason);

}  // namespace sateen
