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

template <class Integer>
constexpr Integer divide_up(Integer count, Integer group) {
  return (count + group - 1) / group;
}

}  // namespace fieldfare
