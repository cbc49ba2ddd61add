// What differs between processors: the width of a vector, and how to switch off denormal numbers.
#pragma once

#include <cstdint>
#include <vector>

namespace fieldfare {

inline constexpr int cache_line = 64;

enum class InstructionSet { baseline, avx2, avx512 };

/// Those that this processor has, the fastest last.
std::vector<InstructionSet> supported_instruction_sets();

constexpr int vector_bytes(InstructionSet set) { return 16 << static_cast<int>(set); }

/// `run` compiles a kernel, which must be inlined throughout, as a function of its own in one instruction set.
template <InstructionSet kSet>
struct CpuLauncher {
  template <class Kernel, class... Arguments>
  [[gnu::noinline]] static void run(const Arguments&... arguments) {
    Kernel::run(arguments...);
  }
};

#ifdef __x86_64__
template <>
struct CpuLauncher<InstructionSet::avx2> {
  template <class Kernel, class... Arguments>
  [[gnu::noinline, gnu::target("avx2,fma")]] static void run(const Arguments&... arguments) {
    Kernel::run(arguments...);
  }
};

template <>
struct CpuLauncher<InstructionSet::avx512> {
  template <class Kernel, class... Arguments>
  [[gnu::noinline, gnu::target("avx512f,fma")]] static void run(const Arguments&... arguments) {
    Kernel::run(arguments...);
  }
};
#endif

/// While it lives, this thread takes denormal numbers as zero. The front of every wave decays through them, and
/// they cost up to a hundred times as much as other numbers.
class FlushDenormals {
 public:
  FlushDenormals();
  ~FlushDenormals();
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  std::uint64_t saved_mode_;
};

/// Tells the core that this thread is waiting in a loop.
void relax();

}  // namespace fieldfare
