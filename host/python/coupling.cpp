#include "host/python/bindings.h"

namespace sateen::python {

void bind_coupling(nb::module_& /*module*/) {}

}  // namespace sateen::python
