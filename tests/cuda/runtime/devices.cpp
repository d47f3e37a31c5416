// The driver and the devices of the pretended machine.
#include <cuda_profiler_api.h>

#include "tests/cuda/runtime/machine.h"
#include "tests/cuda/runtime/state.h"

namespace checked_cuda {
namespace {

cudaError_t check_device(int device) {
  return device >= 0 && device < machine.devices ? cudaSuccess : fail(cudaErrorInvalidDevice, "no such device");
}

}  // namespace

cudaError_t cudaDriverGetVersion(int* version) {
  *version = machine.driver_version;
  return cudaSuccess;
}

// Like the real call, it leaves the count unset when it fails.
cudaError_t cudaGetDeviceCount(int* count) {
  if (machine.driver_version < CUDART_VERSION) return fail(cudaErrorInsufficientDriver, "the driver is too old");
  if (machine.devices == 0) return fail(cudaErrorNoDevice, "there is no device");
  *count = machine.devices;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = current_device;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (const cudaError_t status = check_device(device); status != cudaSuccess) return status;
  current_device = device;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (const cudaError_t status = check_device(device); status != cudaSuccess) return status;
  *properties = {"checking runtime", machine.architecture / 10, machine.architecture % 10};
  return cudaSuccess;
}

cudaError_t cudaProfilerStart() {
  if (const cudaError_t status = check_device(current_device); status != cudaSuccess) return status;
  profiled_devices.insert(current_device);
  return cudaSuccess;
}

cudaError_t cudaProfilerStop() {
  profiled_devices.erase(current_device);
  return cudaSuccess;
}

cudaError_t load_code() {
  return machine.has_code ? cudaSuccess : fail(cudaErrorNoKernelImageForDevice, "there is no code for the device");
}

}  // namespace checked_cuda
