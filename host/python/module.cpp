#include "host/base/thread_count.h"
#include "host/python/bindings.h"
#include "sateen/error.h"

// NOLINTNEXTLINE(performance-unnecessary-value-param, misc-use-anonymous-namespace): nanobind's macro
NB_MODULE(_native, module) {
  using namespace sateen::python;
  const nb::exception<sateen::Error> error(module, "Error", PyExc_ValueError);
  error.attr("__doc__") = "A scene, value or device that Sateen cannot use. The message says what to do about it.";
  module.attr("version") = SATEEN_VERSION;
  module.def("usable_cores", [] { return sateen::thread_count(0); });
  bind_scenes(module);
  bind_engine(module);
  bind_materials(module);
  bind_fabrics(module);
  bind_particles(module);
  bind_foreign_arrays(module);
  bind_states(module);
  bind_textures(module);
  bind_sensors(module);
  bind_coupling(module);
  bind_footage(module);
  bind_drapes(module);
}
