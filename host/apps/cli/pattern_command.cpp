#include "host/apps/cli/commands.h"
#include "host/apps/cli/console.h"
#include "host/results/drape/pattern_job.h"

namespace sateen::cli {

Exit draw_pattern(const PatternRequest& request) {
  const Exported done = write_pattern_files(request);
  note_warnings(done.warnings);
  note(done.summary);
  return Exit::kDone;
}

}  // namespace sateen::cli
