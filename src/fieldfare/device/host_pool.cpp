#include "fieldfare/device/host_pool.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

#include "fieldfare/device/instruction_set.hpp"

namespace fieldfare {
namespace {

constexpr Index rounded_up(Index bytes, Index unit) { return divide_up(bytes, unit) * unit; }

/// A kernel walks many arrays at once, which exhausts the TLB with small pages.
void* map_huge_pages(Index bytes) {
  const std::size_t mapped = bytes + HostPool::huge_page;
  void* const first = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (first == MAP_FAILED) throw std::bad_alloc();
  void* aligned = first;
  std::size_t left = mapped;
  std::align(HostPool::huge_page, bytes, aligned, left);
  if (left < mapped) munmap(first, mapped - left);
  munmap(static_cast<char*>(aligned) + bytes, left - bytes);
  madvise(aligned, bytes, MADV_HUGEPAGE);
  return aligned;
}

}  // namespace

HostPool::~HostPool() {
  for (const auto& [memory, bytes] : spare_) munmap(memory, bytes);
}

void* HostPool::allocate(Index bytes) {
  if (bytes < huge_page) {
    void* memory = std::aligned_alloc(cache_line, rounded_up(bytes, cache_line));
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
  }
  bytes = rounded_up(bytes, huge_page);
  const auto best = std::ranges::min_element(
      spare_, {}, [&](const auto& range) { return std::pair{range.second < bytes, range.second}; });
  if (best != spare_.end() && best->second >= bytes) return take(best, bytes);
  // Spare pages move into the new range. One at a time, since older kernels cannot move a mix of mappings.
  char* const memory = static_cast<char*>(map_huge_pages(bytes));
  for (Index at = 0; at < bytes && !spare_.empty(); at += huge_page) {
    char* const page = take(spare_.begin(), huge_page);
    if (mremap(page, huge_page, huge_page, MREMAP_MAYMOVE | MREMAP_FIXED, memory + at) == MAP_FAILED)
      munmap(page, huge_page);
  }
  return memory;
}

void HostPool::release(void* memory, Index bytes) noexcept {
  if (bytes < huge_page) return std::free(memory);
  const auto join_next = [&](Ranges::iterator range) {
    const auto next = std::next(range);
    if (next == spare_.end() || range->first + range->second != next->first) return;
    range->second += next->second;
    spare_.erase(next);
  };
  const auto range = spare_.emplace(static_cast<char*>(memory), rounded_up(bytes, huge_page)).first;
  join_next(range);
  if (range != spare_.begin()) join_next(std::prev(range));
}

char* HostPool::take(Ranges::iterator range, Index bytes) {
  auto rest = spare_.extract(range);
  char* const memory = rest.key();
  rest.key() += bytes;
  rest.mapped() -= bytes;
  if (rest.mapped() > 0) spare_.insert(std::move(rest));
  return memory;
}

}  // namespace fieldfare
