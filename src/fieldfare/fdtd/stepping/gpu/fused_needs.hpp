// What planes need of the update. Common sets of needs have their own code, free of branches.
#pragma once

#include "fieldfare/fdtd/stepping/tables.hpp"

namespace fieldfare::fdtd {
namespace needs {

inline constexpr unsigned x = 1, y = 2, z = 4;  ///< Absorbers.
inline constexpr unsigned medium = 8;           ///< Electric.
inline constexpr unsigned drive = 16;
inline constexpr unsigned circuit = 32;  ///< Electric.
/// Both of those at once, or records, magnetic media, or the end of a short pass.
inline constexpr unsigned anything = drive | circuit;
inline constexpr unsigned unknown = 63;
// The last two are only for a whole turn.
inline constexpr unsigned second_row = 64;  ///< Of circuits.
/// More rows than two, an entry beside circuits that is not common, or states or drives that the ring does not hold.
inline constexpr unsigned unheld = 128;

inline constexpr unsigned xy = x | y, xz = x | z, yz = y | z, xyz = xy | z;
inline constexpr unsigned x_medium = x | medium, y_medium = y | medium, xy_medium = xy | medium;
inline constexpr unsigned x_drive = x | drive, y_drive = y | drive, xy_drive = xy | drive;
inline constexpr unsigned any_drive = drive | unheld, xy_any_drive = xy | any_drive;
inline constexpr unsigned pole = medium | circuit, x_pole = x | pole, y_pole = y | pole;
inline constexpr unsigned two_poles = pole | second_row, x_two_poles = x | two_poles, y_two_poles = y | two_poles;
inline constexpr unsigned any_poles = two_poles | unheld, xy_any_poles = xy | any_poles;

FF_HD constexpr bool has_spare_registers(unsigned turn, bool mur) {
  if (mur && (turn & xy) == xy) return false;
  return (turn & anything) == 0 || (turn & (xy | unheld)) == 0;
}

FF_HD constexpr unsigned of_tags(Tag flags) {
  return ((flags & has_electric_medium) != 0 ? medium : 0) | ((flags & has_drive) != 0 ? drive : 0) |
         ((flags & has_circuit) != 0 ? circuit : 0) |
         ((flags & (has_record | has_magnetic_medium)) != 0 ? anything : 0);
}

/// Calls run<kNeeds>() with the first of kSets that covers what is wanted, if there is one.
template <unsigned... kSets, class Run>
FF_DEVICE bool run_first(unsigned wanted, Run run) {
  return (((wanted & ~kSets) == 0 ? (run.template operator()<kSets>(), true) : false) || ...);
}

}  // namespace needs

/// What the planner says about one turn of a tile. All warps follow it, because the instruction cache holds the code
/// of only one rich turn.
struct Turn {
  static constexpr unsigned fetches =
      1U << 8;                             ///< The newest plane has drives, circuits or entries that are not common.
  static constexpr int first_age_bit = 9;  ///< From here on, whether each plane lies in an absorber along z.

  unsigned bits;

  FF_HD unsigned needs() const { return bits & (fetches - 1); }
  FF_HD bool in_z_layer(int age) const { return (bits >> (first_age_bit + age) & 1) != 0; }
};

}  // namespace fieldfare::fdtd
