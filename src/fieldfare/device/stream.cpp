#include "fieldfare/device/stream.hpp"

#include <algorithm>
#include <cstring>

namespace fieldfare {
namespace {

/// Calls work(offset, bytes) for each huge page's worth, in parallel: one core cannot keep the memory busy.
template <class Work>
void by_pages(Index bytes, int threads, const Work& work) {
  constexpr Index page = HostPool::huge_page;
  if (bytes <= page) return work(0, bytes);
#pragma omp parallel for num_threads(threads)
  for (Index at = 0; at < bytes; at += page) work(at, std::min(page, bytes - at));
}

}  // namespace

Stream::Stream(Device device, Priority priority) : device_(device) {
  if constexpr (built_with_cuda) {
    if (device.is_gpu()) handle_ = cuda::create_stream(device.ordinal(), priority);
  }
}

Stream::~Stream() {
  if constexpr (built_with_cuda) {
    if (device_.is_gpu()) cuda::destroy_stream(handle_);
  }
}

void Stream::wait() {
  if constexpr (built_with_cuda) {
    if (device_.is_gpu()) cuda::wait(handle_);
  }
}

void* Stream::allocate(Index bytes) {
  if (bytes == 0) return nullptr;
  allocated_bytes_ += bytes;
  peak_bytes_ = std::max(peak_bytes_, allocated_bytes_);
  if constexpr (built_with_cuda) {
    if (device_.is_gpu()) return cuda::allocate(handle_, bytes);
  }
  return host_pool_.allocate(bytes);
}

void Stream::release(void* memory, Index bytes) noexcept {
  if (memory == nullptr) return;
  allocated_bytes_ -= bytes;
  if constexpr (built_with_cuda) {
    if (device_.is_gpu()) return cuda::release(handle_, memory);
  }
  host_pool_.release(memory, bytes);
}

void Stream::zero(void* memory, Index bytes) {
  if (bytes == 0) return;
  if constexpr (built_with_cuda) {
    if (device_.is_gpu()) return cuda::zero(handle_, memory, bytes);
  }
  by_pages(bytes, device_.threads(),
           [&](Index at, Index part) { std::memset(static_cast<char*>(memory) + at, 0, part); });
}

void Stream::copy(void* to, const void* from, Index bytes) {
  if (bytes == 0) return;
  if constexpr (built_with_cuda) {
    if (device_.is_gpu()) return cuda::copy(handle_, to, from, bytes);
  }
  by_pages(bytes, device_.threads(), [&](Index at, Index part) {
    std::memcpy(static_cast<char*>(to) + at, static_cast<const char*>(from) + at, part);
  });
}

}  // namespace fieldfare
