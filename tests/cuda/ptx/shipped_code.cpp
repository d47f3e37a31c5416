#include "tests/cuda/ptx/shipped_code.h"

#include <dlfcn.h>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#include "tests/cuda/runtime/machine.h"

namespace ptx {
namespace {

const std::initializer_list<const char*> kFiles{SATEEN_PTX_FILES};

}  // namespace

ShippedCode::ShippedCode() {
  for (const char* file : kFiles) add_file(file);
  checked_cuda::machine.run_kernel = [this](const void* kernel, unsigned blocks, unsigned threads,
                                            Arguments arguments) {
    try {
      Dl_info symbol{};
      const bool is_named = dladdr(kernel, &symbol) != 0 && symbol.dli_sname != nullptr;
      launch(is_named ? plain_name(symbol.dli_sname) : "without a symbol", blocks, threads, arguments);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "checking runtime: %s\n", error.what());
      std::abort();
    }
  };
}

ShippedCode::~ShippedCode() { checked_cuda::machine.run_kernel = {}; }

bool ShippedCode::is_built() { return kFiles.size() > 0; }

}  // namespace ptx
