#pragma once

#include "fieldfare/device/cuda_runtime.hpp"
#include "fieldfare/device/device.hpp"
#include "fieldfare/device/host_pool.hpp"

namespace fieldfare {

/// An ordered queue of work on one device. A CPU does the work at once. It outlives the buffers made on it.
class Stream {
 public:
  explicit Stream(Device device, Priority priority = Priority::normal);
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] cuda::StreamHandle handle() const { return handle_; }
  /// Of the buffers that are alive on this stream.
  [[nodiscard]] Index allocated_bytes() const { return allocated_bytes_; }
  /// The most that they have been.
  [[nodiscard]] Index peak_bytes() const { return peak_bytes_; }

  void wait();

  // Raw memory, for Buffer. It is aligned to a cache line at least.
  void* allocate(Index bytes);
  void release(void* memory, Index bytes) noexcept;
  void zero(void* memory, Index bytes);
  /// Either side may be on the host. A host source may be reused at once; a host target is valid after `wait`.
  void copy(void* to, const void* from, Index bytes);

 private:
  Device device_;
  cuda::StreamHandle handle_ = nullptr;
  HostPool host_pool_;
  Index allocated_bytes_ = 0;
  Index peak_bytes_ = 0;
};

}  // namespace fieldfare
