// `sateen pattern`, `sateen drape` and `sateen export`.
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <chrono>
#include <future>

#include "host/python/bindings.h"
#include "host/results/drape/drape_job.h"
#include "host/results/drape/pattern_job.h"
#include "host/results/export/export.h"

namespace sateen::python {
namespace {

constexpr std::chrono::milliseconds kSignalInterval{50};

// The work has its own thread, as Python handles signals only on the one that called.
std::filesystem::path drape_into(const DrapeRequest& request, const std::filesystem::path& out, bool overwrite) {
  std::atomic<bool> stop = false;
  std::future<Recording> work = std::async(std::launch::async, [&] {
    DrapeJob job(request);
    job.open(out, overwrite);
    return job.play([&](const auto&...) { return !stop; });
  });
  const auto has_ended = [&] {
    const nb::gil_scoped_release released;
    return work.wait_for(kSignalInterval) == std::future_status::ready;
  };
  while (!has_ended()) {
    if (!stop && PyErr_CheckSignals() != 0) stop = true;
  }
  if (stop) throw nb::python_error();
  return work.get().folder;
}

std::vector<std::string> export_result(const std::filesystem::path& result, const std::filesystem::path& target,
                                       const ExportOptions& options) {
  return export_to(result, target, options).warnings;
}

}  // namespace

void bind_drapes(nb::module_& module) {
  nb::class_<DrapeRequest>(module, "DrapeRequest")
      .def(nb::init())
      .def_rw("garments", &DrapeRequest::garments)
      .def_rw("body", &DrapeRequest::body)
      .def_rw("body_group", &DrapeRequest::body_group)
      .def_rw("body_scale", &DrapeRequest::body_scale)
      .def_rw("body_rotate", &DrapeRequest::body_rotate)
      .def_rw("measurements", &DrapeRequest::measurements)
      .def_rw("fabric", &DrapeRequest::fabrics)
      .def_rw("look", &DrapeRequest::looks)
      .def_rw("size", &DrapeRequest::size)
      .def_rw("resolution", &DrapeRequest::resolution)
      .def_rw("frames", &DrapeRequest::frames)
      .def_rw("motion", &DrapeRequest::motion)
      .def_rw("motion_clip", &DrapeRequest::motion_clip)
      .def_rw("motion_fps", &DrapeRequest::motion_fps)
      .def_rw("motion_start", &DrapeRequest::motion_start)
      .def_rw("motion_length", &DrapeRequest::motion_length)
      .def_rw("pose", &DrapeRequest::pose)
      .def_rw("set", &DrapeRequest::overrides)
      .def("run_on", [](DrapeRequest& request, const std::string& device, int threads) {
        request.engine.device = device;
        request.engine.threads = threads;
      });
  nb::class_<ExportOptions>(module, "ExportOptions")
      .def(nb::init())
      .def_rw("format", &ExportOptions::format)
      .def_rw("frame", &ExportOptions::frame)
      .def_rw("size", &ExportOptions::size)
      .def_rw("azimuth", &ExportOptions::azimuth)
      .def_rw("elevation", &ExportOptions::elevation)
      .def_rw("map", &ExportOptions::map)
      .def_rw("views", &ExportOptions::views);
  nb::class_<PatternRequest>(module, "PatternRequest")
      .def(nb::init())
      .def_rw("file", &PatternRequest::file)
      .def_rw("out", &PatternRequest::out)
      .def_rw("units", &PatternRequest::units)
      .def_rw("size", &PatternRequest::size)
      .def_rw("allowance", &PatternRequest::allowance)
      .def_rw("overwrite", &PatternRequest::overwrite);
  module.def("pattern", [](const PatternRequest& request) { return write_pattern_files(request).warnings; });
  module.def("drape", &drape_into);
  module.def("export", &export_result, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace sateen::python
