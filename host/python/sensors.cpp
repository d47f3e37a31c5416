#include "host/python/bindings.h"

namespace sateen::python {

void bind_sensors(nb::module_& /*module*/) {}

}  // namespace sateen::python
