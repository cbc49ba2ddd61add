// How the schedules that keep the absorbers' sums on the chip arrange them. A pack's four sums make a slot. Slots come
// in groups of eight, a row of banks, so that a warp reads them without conflict and at constant offsets.
//
// A Mur wall has no sums for E. Its slots hold the wall's factors in their place.
#pragma once

#include "fieldfare/fdtd/stepping/tables.hpp"

namespace fieldfare::fdtd {

/// The distance in packs between the sums of one slot.
inline constexpr int slot_group = 8;

/// In packs, of a slot's first sum.
FF_HD constexpr int slot_offset(int slot) { return slot / slot_group * slot_group * sums_per_axis + slot % slot_group; }

/// The packs that so many slots take.
FF_HD constexpr int slot_packs(int slots) { return divide_up(slots, slot_group) * slot_group * sums_per_axis; }

/// Whether that place of a slot at a Mur wall holds a factor; if so, it is that of `number % 2`.
FF_HD constexpr bool holds_mur_factor(int number) { return number >= sum_number(true, 0); }

}  // namespace fieldfare::fdtd
