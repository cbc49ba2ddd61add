// What every rule of the automatic grid needs to know of a model.
#pragma once

#include <limits>
#include <vector>

#include "fieldfare/fdtd/grid/grading.hpp"
#include "fieldfare/fdtd/grid/parts.hpp"
#include "fieldfare/post/spectrum.hpp"

namespace fieldfare::fdtd {

using Demands = std::array<AxisDemands, 3>;

struct Feature : Part {
  /// What the wavelength allows at its surface, or for metal in the densest material that it touches.
  double wave_cell = 0;
  double bulk_cell = 0;      ///< The same, deep inside it.
  std::optional<Wire> wire;  ///< If it is metal and may be thinner than its cells. It then has no faces.
  std::vector<const Face*> faces;
};

class Survey {
 public:
  /// The model must have its domain's box.
  explicit Survey(const Model& surveyed);
  Survey(const Survey&) = delete;

  /// The cell that puts so many across a length at the default resolution.
  [[nodiscard]] double cell_for(double length, double cells) const { return scale * length / cells; }
  [[nodiscard]] double wave_cell_near(const Box& box) const;
  /// The largest cell in the box of a wave port.
  [[nodiscard]] double cell_across(const Port& port) const;
  /// Beyond this a conductor fills too much of the cells on it, which are at most `cell`, to act as a sheet.
  [[nodiscard]] double thickest_foil(const Feature& feature, int normal, double cell) const;
  [[nodiscard]] bool inside_domain(double at, int axis) const {
    return at > domain.from[axis] + touching && at < domain.to[axis] - touching;
  }

  const Model& model;
  Box domain;
  double scale;                ///< Of every cell, against the default resolution.
  double touching;             ///< Distances below this are rounding errors.
  double background_cell = 0;  ///< What the wavelength allows there.
  double largest_cell = std::numeric_limits<double>::infinity();
  std::vector<Feature> features;
  std::vector<Face> faces;  ///< Of conductors and conducting walls, whose `body` is past the last feature.

 private:
  void gather_features(const std::vector<Part>& parts, const Band& band);
  void gather_faces(const std::vector<Part>& parts);

  std::vector<std::pair<Box, double>> dielectrics_;  ///< Those that shorten the wave, each with its cell.
};

inline constexpr double cells_across_gap = 3;
/// A wire is thin for cells of this many radii.
inline constexpr double radii_in_a_thin_cell = 2.2;

}  // namespace fieldfare::fdtd
