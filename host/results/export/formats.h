// The writers behind export_to. A new one also needs a line in the table of export.cpp.
#pragma once

#include "host/results/export/export.h"
#include "host/results/render/framing.h"

namespace sateen::formats {

struct Request {
  std::filesystem::path result;
  std::filesystem::path target;
  ExportOptions options;
};

Exported to_png(const Request& request);
Exported to_html(const Request& request);
Exported to_glb(const Request& request);
Exported to_obj_file(const Request& request);
Exported to_obj_frames(const Request& request);
Exported to_garmentcode(const Request& request);
Exported to_views(const Request& request);

// `view` with what the options change. Throws for a value that is out of range.
render::View view_of(const ExportOptions& options, render::View view = {});

}  // namespace sateen::formats
