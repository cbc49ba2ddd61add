#include "fieldfare/device/stream.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "fieldfare/device/instruction_set.hpp"

namespace fieldfare {
namespace {

constexpr Index huge_page = Index{2} << 20;

void* allocate_on_host(Index bytes) {
  const Index alignment = bytes >= huge_page ? huge_page : Index{cache_line};
  const Index rounded = divide_up(bytes, alignment) * alignment;
  void* memory = std::aligned_alloc(alignment, rounded);
  if (memory == nullptr) throw std::bad_alloc();
  // A stencil walks many arrays at once, which exhausts the TLB with small pages.
  if (alignment == huge_page) madvise(memory, rounded, MADV_HUGEPAGE);
  return memory;
}

/// In parallel, because the first touch of a page costs more than its zeros.
void zero_on_host(char* memory, Index bytes, int threads) {
#pragma omp parallel for num_threads(threads) if (bytes > huge_page)
  for (Index at = 0; at < bytes; at += huge_page) std::memset(memory + at, 0, std::min(huge_page, bytes - at));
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
  if constexpr (built_with_cuda) {
    if (device_.is_gpu()) return cuda::allocate(handle_, bytes);
  }
  return allocate_on_host(bytes);
}

void Stream::release(void* memory, Index bytes) noexcept {
  if (memory == nullptr) return;
  allocated_bytes_ -= bytes;
  if constexpr (built_with_cuda) {
    if (device_.is_gpu()) return cuda::release(handle_, memory);
  }
  std::free(memory);
}

void Stream::zero(void* memory, Index bytes) {
  if (bytes == 0) return;
  if constexpr (built_with_cuda) {
    if (device_.is_gpu()) return cuda::zero(handle_, memory, bytes);
  }
  zero_on_host(static_cast<char*>(memory), bytes, device_.threads());
}

void Stream::copy(void* to, const void* from, Index bytes) {
  if (bytes == 0) return;
  if constexpr (built_with_cuda) {
    if (device_.is_gpu()) return cuda::copy(handle_, to, from, bytes);
  }
  std::memcpy(to, from, bytes);
}

}  // namespace fieldfare
