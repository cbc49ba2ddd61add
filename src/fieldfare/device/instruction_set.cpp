#include "fieldfare/device/instruction_set.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace fieldfare {
namespace {

#if defined(__x86_64__)
constexpr std::uint64_t flush_bits = 0x8040;  // MXCSR: flush to zero, denormals are zero.
std::uint64_t floating_point_mode() { return _mm_getcsr(); }
void set_floating_point_mode(std::uint64_t mode) { _mm_setcsr(mode); }
#elif defined(__aarch64__)
constexpr std::uint64_t flush_bits = 1 << 24;  // FPCR: flush to zero.
std::uint64_t floating_point_mode() {
  std::uint64_t mode;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void set_floating_point_mode(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
constexpr std::uint64_t flush_bits = 0;
std::uint64_t floating_point_mode() { return 0; }
void set_floating_point_mode(std::uint64_t /*mode*/) {}
#endif

}  // namespace

std::vector<InstructionSet> supported_instruction_sets() {
  std::vector sets{InstructionSet::baseline};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) sets.push_back(InstructionSet::avx2);
  if (__builtin_cpu_supports("avx512f")) sets.push_back(InstructionSet::avx512);
#endif
  return sets;
}

FlushDenormals::FlushDenormals() : saved_mode_(floating_point_mode()) {
  set_floating_point_mode(saved_mode_ | flush_bits);
}

FlushDenormals::~FlushDenormals() { set_floating_point_mode(saved_mode_); }

void relax() {
#if defined(__x86_64__)
  _mm_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace fieldfare
