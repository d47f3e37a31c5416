#include "host/apps/cli/commands.h"
#include "host/apps/cli/console.h"

namespace sateen::cli {

Exit export_result(const ExportArguments& arguments) {
  const Exported exported = export_to(arguments.out, arguments.file, arguments.options);
  note_warnings(exported.warnings);
  note(exported.summary);
  return Exit::kDone;
}

}  // namespace sateen::cli
