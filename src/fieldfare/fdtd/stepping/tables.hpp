// A scheme as kernels read it: plain views of device memory, arranged by packs.
#pragma once

#include <cstdint>

#include "fieldfare/base/pack.hpp"
#include "fieldfare/fdtd/stepping/layout.hpp"

namespace fieldfare::fdtd {

/// Says what a pack is made of. Zero is vacuum. The low bits are flags, and the rest number an entry of the tables.
using Tag = std::uint32_t;
inline constexpr Tag has_electric_medium = 1;
inline constexpr Tag has_magnetic_medium = 2;
inline constexpr Tag has_circuit = 4;  ///< On the edges of each field that has a medium, or of just one.
inline constexpr Tag has_record = 8;
inline constexpr Tag has_electric_drive = 16;
inline constexpr Tag has_magnetic_drive = 32;
inline constexpr int tag_flag_bits = 6;
inline constexpr Tag spare_tag_bit = 1U << 31;  ///< Is never set, so a schedule may use it.
inline constexpr Tag has_drive = has_electric_drive | has_magnetic_drive;
/// An edge of the pack is driven or recorded. Such a pack has its own entry.
inline constexpr Tag has_site = has_record | has_drive;

FF_HD constexpr Tag medium_flag(bool electric) { return electric ? has_electric_medium : has_magnetic_medium; }
FF_HD constexpr Tag drive_flag(bool electric) { return electric ? has_electric_drive : has_magnetic_drive; }

struct Site {
  int first_drive[component_count + 1];  ///< The drives of component c end where those of c + 1 start.
  int slot[component_count];             ///< Where in a step's record the component goes, or -1.
};

/// In step n of a batch, a lane gains `now` times waveform value `index + n`, and `earlier` times the one before.
template <class Real>
struct alignas(pack_bytes) LaneDrive {
  int index;
  int lane;
  Real now;
  Real earlier;
};

/// The recursions on the three edges of one field of a pack. Each number of state has a row of the circuit table:
/// first those in pairs, then those that stand alone.
struct Recursions {
  std::uint32_t first_row = 0;
  std::uint16_t singles = 0;
  std::uint16_t pairs = 0;

  FF_HD int rows() const { return singles + 2 * pairs; }
};

/// Those of E, then those of H, whose rows and states follow.
struct alignas(pack_bytes) PackRecursions {
  Recursions fields[2];

  FF_HD int rows() const { return fields[0].rows() + fields[1].rows(); }
};

/// What a row of the circuit table holds for each of the three axes.
enum CircuitColumn { decay, feed, circuit_columns };
/// The same for the energy table. A row stores the square of a sum of its state, the next row's, and the field.
enum EnergyColumn { stored_of_own, stored_of_next, stored_of_field, bare_constant, energy_columns };

/// The entries that cover most packs come first, and so do their rows, for schedules that keep them on the chip.
inline constexpr int common_entries = 16, common_rows = 32;
/// Of one tag, or of the bitwise or of several.
FF_HD constexpr bool is_common(Tag tag) { return tag < common_entries << tag_flag_bits; }

/// What a tag's entry leads to.
template <class Real>
struct Coefficients {
  const Real* responses;             ///< [entry][component][loss, gain][lane]
  const PackRecursions* recursions;  ///< [entry], if the scheme has circuits.
  const Real* circuit_table;         ///< [row][axis][column][lane]

  /// The losses of one component of a pack; its gains follow.
  FF_HD const Real* losses(Tag tag, int component, int width) const {
    return responses + std::size_t{tag >> tag_flag_bits} * unsigned(component_count * 2 * width) +
           component * 2 * width;
  }
  FF_HD PackRecursions recursions_of(Tag tag) const { return recursions[tag >> tag_flag_bits]; }
};

/// The arrays along an axis, with one number for each node.
enum Profile {
  over_cell,
  over_dual,
  magnetic_keep,
  magnetic_feed,
  electric_keep,
  electric_feed,
  mur_open,    ///< 1 at a Mur wall that has begun to absorb.
  cpml_share,  ///< 0 at a Mur wall, else 1.
  profile_count
};
/// A profile may be read this many nodes outside the padded grid, and is zero there.
inline constexpr int profile_margin = 16;

template <class Real>
struct Tables {
  Layout layout;
  const Real* profiles[3];  ///< [profile][node]
  int profile_stride[3];
  const Real* mur_factors[3];      ///< Two arrays, shaped like the sums of H, on axes with a Mur wall.
  const std::uint32_t* first_tag;  ///< Of each row, [z][y]. Equal rows share their tags.
  const Tag* tags;                 ///< [first_tag + pack]
  Coefficients<Real> coefficients;
  const Site* sites;  ///< [entry]
  const LaneDrive<Real>* drives;
  // These three are null in a scheme without circuits.
  const Real* energy_table;                ///< [row][axis][column][lane]
  const std::uint32_t* states_before_row;  ///< [z][y], in packs.
  const std::uint32_t* states_in_row;      ///< Like `tags`.

  FF_HD const Real* profile(int axis, Profile which) const { return profiles[axis] + which * profile_stride[axis]; }
  FF_HD std::uint32_t row_tags(int y, int z) const {
    return load_constant<std::uint32_t>(first_tag + Index{z} * layout.nodes[1] + y);
  }
  FF_HD Tag tag(int pack, int y, int z) const { return load_constant<Tag>(tags + row_tags(y, z) + pack); }
  /// Where the states of a pack's circuits start. See `CircuitPlaces`.
  FF_HD std::uint32_t first_state(int pack, int y, int z) const {
    return load_constant<std::uint32_t>(states_before_row + Index{z} * layout.nodes[1] + y) +
           load_constant<std::uint32_t>(states_in_row + row_tags(y, z) + pack);
  }
};

/// Consecutive steps, with the values that drive them and room for what they record.
template <class Real>
struct Batch {
  int steps = 0;
  int record_size = 0;
  const Real* waveforms = nullptr;  ///< See LaneDrive. Null if all are silent.
  Real* records = nullptr;          ///< [step][slot][lane]

  FF_HD Batch part(int first, int count) const {
    return {count, record_size, waveforms == nullptr ? nullptr : waveforms + first,
            records + Index{first} * record_size};
  }
};

}  // namespace fieldfare::fdtd
