#include "host/base/file.h"
#include "host/results/export/formats.h"
#include "host/results/page/page.h"

namespace sateen::formats {

Exported to_html(const Request& request) {
  replace_file(request.target, [&](OutputFile& file) {
    viewer::write_standalone_page(request.result, [&](std::string_view bytes) { file.write(bytes); });
  });
  return {"wrote " + request.target.string() + ", which plays in a browser by itself"};
}

}  // namespace sateen::formats
