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
inline constexpr Tag has_site = 4;  ///< An edge of the pack is driven or recorded. Such a pack has its own entry.
inline constexpr int tag_flag_bits = 3;

struct Site {
  int first_drive[component_count + 1];  ///< The drives of component c end where those of c + 1 start.
  int slot[component_count];             ///< Where in a step's record the component goes, or -1.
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
  const Real* responses;           ///< [entry][component][loss, gain][lane]
  const Site* sites;               ///< [entry]
  const Real* drive_amplitudes;    ///< [drive][lane]
  const int* drive_waveforms;      ///< [drive]

  FF_HD const Real* profile(int axis, Profile which) const { return profiles[axis] + which * profile_stride[axis]; }
  FF_HD std::uint32_t row_tags(int y, int z) const {
    return load_constant<std::uint32_t>(first_tag + Index{z} * layout.nodes[1] + y);
  }
  FF_HD Tag tag(int pack, int y, int z) const { return load_constant<Tag>(tags + row_tags(y, z) + pack); }
  /// The losses of one component of a pack; its gains follow.
  FF_HD const Real* losses(Tag tag, int component, int width) const {
    return responses + std::size_t{tag >> tag_flag_bits} * unsigned(component_count * 2 * width) +
           component * 2 * width;
  }
};

/// Consecutive steps, with the values that drive them and room for what they record.
template <class Real>
struct Batch {
  int steps = 0;
  int waveform_count = 0;
  int record_size = 0;
  const Real* waveforms = nullptr;  ///< [step][waveform]
  Real* records = nullptr;          ///< [step][slot][lane]

  FF_HD Batch part(int first, int count) const {
    return {count, waveform_count, record_size, waveforms + Index{first} * waveform_count,
            records + Index{first} * record_size};
  }
};

}  // namespace fieldfare::fdtd
