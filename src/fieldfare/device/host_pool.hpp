#pragma once

#include <map>

#include "fieldfare/base/types.hpp"

namespace fieldfare {

/// The memory of a stream on the CPU. Large blocks are kept for later requests, because the first touch of a fresh page
/// costs more than most kernels spend on it. What is kept never raises the peak: it is used before more is taken.
class HostPool {
 public:
  static constexpr Index huge_page = Index{2} << 20;

  HostPool() = default;
  ~HostPool();
  HostPool(const HostPool&) = delete;
  HostPool& operator=(const HostPool&) = delete;

  void* allocate(Index bytes);
  void release(void* memory, Index bytes) noexcept;

 private:
  using Ranges = std::map<char*, Index>;

  char* take(Ranges::iterator range, Index bytes);

  Ranges spare_;  ///< Their bytes, by address. No two touch.
};

}  // namespace fieldfare
