// Finds the GPUs, and says what to do where there is none to use.
#include "cuda/discovery.h"

#include "cuda/device_scope.h"
#include "cuda/kernels.h"
#include "sateen/error.h"

namespace sateen::inline SATEEN_CUDA_NAMESPACE {
namespace {

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

// 0 without a driver.
int driver_version() {
  int version = 0;
  dismiss(cudaDriverGetVersion(&version));
  return version;
}

// A missing driver and an old one give the same error. Only the version tells them apart.
std::string describe_driver() {
  const int version = driver_version();
  if (version == 0) return "no NVIDIA driver is installed";
  return "the NVIDIA driver supports CUDA " + version_text(version) + " and this build uses CUDA " +
         version_text(CUDART_VERSION) + "; update the driver, or build with an older toolkit";
}

CudaDevices count_devices() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  dismiss(status);
  if (status == cudaSuccess && count > 0) return {count, {}};
  if (status == cudaSuccess || status == cudaErrorNoDevice) {
    return {0, "the NVIDIA driver finds no GPU; if there is one, check CUDA_VISIBLE_DEVICES"};
  }
  if (status == cudaErrorInsufficientDriver) return {0, describe_driver()};
  return {0, "the NVIDIA driver did not start: " + describe(status)};
}

cudaDeviceProp properties_of(int device) {
  cudaDeviceProp properties{};
  require(cudaGetDeviceProperties(&properties, device), "read the GPU's properties");
  return properties;
}

bool means_no_code(cudaError_t status) {
  return status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
         status == cudaErrorUnsupportedPtxVersion || status == cudaErrorJitCompilerNotFound ||
         status == cudaErrorJitCompilationDisabled;
}

std::string why_kernels_fail(int device) {
  const DeviceScope scope(device);
  const cudaError_t status = load_kernels();
  dismiss(status);
  if (status == cudaSuccess) return {};
  if (!means_no_code(status)) return "the kernels did not load: " + describe(status);
  const cudaDeviceProp properties = properties_of(device);
  const int architecture = 10 * properties.major + properties.minor;
  const std::string remedy = architecture < 75
                                 ? "Sateen needs sm_75 or newer"
                                 : "configure with -DCMAKE_CUDA_ARCHITECTURES=" + std::to_string(architecture);
  return "this build has no code for the " + std::string(properties.name) + " (sm_" + std::to_string(architecture) +
         "); " + remedy;
}

}  // namespace

std::string why_unusable(int device) {
  const CudaDevices devices = count_devices();
  if (devices.count == 0) return devices.why_none;
  if (device < 0 || device >= devices.count) {
    return devices.count == 1 ? "the only GPU is cuda:0"
                              : "the GPUs are cuda:0 to cuda:" + std::to_string(devices.count - 1);
  }
  try {
    return why_kernels_fail(device);
  } catch (const Error& error) {
    return error.what();
  }
}

std::string device_name(int device) { return properties_of(device).name; }

// The runtime is linked statically, so its version is the headers'.
std::string driver_description() {
  const int version = driver_version();
  if (version == 0) return {};
  return "driver for CUDA " + version_text(version) + ", runtime " + version_text(CUDART_VERSION);
}

CudaDevices find_cuda_devices() {
  const std::string why = why_unusable(0);
  return why.empty() ? count_devices() : CudaDevices{0, why};
}

}  // namespace sateen::inline SATEEN_CUDA_NAMESPACE
