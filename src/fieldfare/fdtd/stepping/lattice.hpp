#pragma once

#include <vector>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/fdtd/stepping/packing.hpp"

namespace fieldfare::fdtd {

/// Owns the device memory behind `Tables`.
template <class Real>
class Lattice {
 public:
  Lattice(Stream& stream, const Scheme& scheme, const Layout& layout);

  [[nodiscard]] const Tables<Real>& tables() const { return tables_; }
  [[nodiscard]] const Layout& layout() const { return tables_.layout; }
  [[nodiscard]] const Packing& packing() const { return packing_; }

  /// Opens the Mur walls that absorb at this step and closes the others. Returns for how many steps that holds.
  Index set_walls(Index step);

 private:
  struct MurWall {
    int axis;
    int node;
    Index first_step;
  };

  Packing packing_;
  std::vector<MurWall> mur_walls_;
  std::array<std::vector<Real>, 3> host_profiles_;
  std::array<Buffer<Real>, 3> profiles_;
  std::array<Buffer<Real>, 3> mur_factors_;
  Buffer<std::uint32_t> first_tag_;
  Buffer<Tag> tags_;
  Buffer<Real> responses_;
  Buffer<Site> sites_;
  Buffer<LaneDrive<Real>> drives_;
  Buffer<PackRecursions> recursions_;
  Buffer<Real> circuit_table_;
  Buffer<Real> energy_table_;
  Buffer<std::uint32_t> states_before_row_;
  Buffer<std::uint32_t> states_in_row_;
  Tables<Real> tables_;
};

}  // namespace fieldfare::fdtd
