#pragma once

#include <array>
#include <complex>
#include <cstdint>

namespace fieldfare {

/// Counts and offsets: grids outgrow 32 bits.
using Index = std::int64_t;
using Complex = std::complex<double>;
using Vec2 = std::array<double, 2>;
using Vec3 = std::array<double, 3>;
using Int3 = std::array<int, 3>;

enum class Precision { float32, float64 };

/// The axis `turns` places after `axis` in the cycle x, y, z.
constexpr int next_axis(int axis, int turns = 1) { return (axis + turns) % 3; }

// For kernels: std::min and std::max return references, which can put their operands in a GPU's memory.
constexpr int smaller(int a, int b) { return a < b ? a : b; }
constexpr int larger(int a, int b) { return a > b ? a : b; }

template <class Integer>
constexpr Integer divide_up(Integer count, Integer group) {
  return (count + group - 1) / group;
}

}  // namespace fieldfare
