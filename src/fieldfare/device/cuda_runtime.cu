#include <cstdint>
#include <limits>

#include "fieldfare/device/cuda_check.cuh"
#include "fieldfare/device/cuda_runtime.hpp"

namespace fieldfare::cuda {
namespace {

/// Exists to be looked up: the look-up fails if this build has no code for the card.
__global__ void presence() {}

int attribute(int ordinal, cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, ordinal), "describe itself");
  return value;
}

cudaMemPool_t pool(int ordinal) {
  cudaMemPool_t handle = nullptr;
  check(cudaDeviceGetDefaultMemPool(&handle, ordinal), "open its memory pool");
  return handle;
}

Index pool_bytes(int ordinal, cudaMemPoolAttr which) {
  std::uint64_t bytes = 0;
  check(cudaMemPoolGetAttribute(pool(ordinal), which, &bytes), "measure its memory pool");
  return static_cast<Index>(bytes);
}

}  // namespace

GpuSurvey survey() {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  cudaFuncAttributes attributes{};
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, presence);
  if (status == cudaSuccess) return {count, ""};
  cudaGetLastError();
  switch (status) {
    case cudaErrorInsufficientDriver:
      return {0, "no NVIDIA driver for CUDA " + std::to_string(CUDART_VERSION / 1000) + " or later is installed"};
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return {0, "this build has no code for the " + name(0) + "; build again on this machine"};
    default:
      return {0, cudaGetErrorString(status)};
  }
}

std::string name(int ordinal) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "describe itself");
  return properties.name;
}

GpuLimits limits(int ordinal) {
  return {attribute(ordinal, cudaDevAttrMultiProcessorCount),
          attribute(ordinal, cudaDevAttrMaxSharedMemoryPerBlockOptin),
          attribute(ordinal, cudaDevAttrComputeCapabilityMajor) >= 9};
}

Index free_bytes(int ordinal) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaSetDevice(ordinal), "start");
  check(cudaMemGetInfo(&free, &total), "measure its memory");
  return static_cast<Index>(free) + pool_bytes(ordinal, cudaMemPoolAttrReservedMemCurrent) -
         pool_bytes(ordinal, cudaMemPoolAttrUsedMemCurrent);
}

StreamHandle create_stream(int ordinal, Priority priority) {
  check(cudaSetDevice(ordinal), "start");
  auto keep_all = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(pool(ordinal), cudaMemPoolAttrReleaseThreshold, &keep_all), "set up its memory pool");
  cudaStream_t stream = nullptr;
  const int rank = priority == Priority::urgent ? std::numeric_limits<int>::min() : 0;  // The runtime clamps it.
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, rank), "create a stream");
  return stream;
}

void destroy_stream(StreamHandle stream) noexcept {
  cudaStreamSynchronize(stream);  // Completes the stream's releases, so that the pool counts them as free.
  cudaStreamDestroy(stream);
}

void wait(StreamHandle stream) { check(cudaStreamSynchronize(stream), "finish its work"); }

EventHandle create_event(bool timed) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, timed ? cudaEventDefault : cudaEventDisableTiming), "create an event");
  return event;
}

void destroy_event(EventHandle event) noexcept { cudaEventDestroy(event); }
void record(EventHandle event, StreamHandle stream) { check(cudaEventRecord(event, stream), "record an event"); }
void wait(EventHandle event) { check(cudaEventSynchronize(event), "finish its work"); }
void follow(StreamHandle stream, EventHandle event) { check(cudaStreamWaitEvent(stream, event), "order its work"); }

double seconds_between(EventHandle first, EventHandle second) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, first, second), "time its work");
  return 1e-3 * milliseconds;
}

void* allocate(StreamHandle stream, Index bytes) {
  void* memory = nullptr;
  check(cudaMallocAsync(&memory, bytes, stream), "allocate memory");
  return memory;
}

void release(StreamHandle stream, void* memory) noexcept { cudaFreeAsync(memory, stream); }

void zero(StreamHandle stream, void* memory, Index bytes) {
  check(cudaMemsetAsync(memory, 0, bytes, stream), "clear memory");
}

void copy(StreamHandle stream, void* to, const void* from, Index bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy memory");
}

}  // namespace fieldfare::cuda
