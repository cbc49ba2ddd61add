#pragma once

#include <limits>
#include <numbers>

namespace fieldfare {

inline constexpr double infinite = std::numeric_limits<double>::infinity();
inline constexpr double pi = std::numbers::pi;
inline constexpr double speed_of_light = 299792458.0;            // m/s
inline constexpr double vacuum_permeability = 1.25663706212e-6;  // H/m
inline constexpr double vacuum_impedance = vacuum_permeability * speed_of_light;
inline constexpr double vacuum_permittivity = 1 / (vacuum_impedance * speed_of_light);

}  // namespace fieldfare
