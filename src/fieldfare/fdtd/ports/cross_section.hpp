// Maxwell's equations on the cross-section of a guide, exactly as the scheme steps them.
//
// With x the transverse E and y the transverse H turned onto it, the guide is a line of many conductors:
//
//     -dx/dz = (k mu + G G' / (k eps_z)) y,     -dy/dz = (k eps + C' C / (k mu_z)) x,
//
// where k stands for j omega / c, G is the gradient from nodes to edges, and C the curl from edges to cells. Each value
// is scaled by the root of its area, so that sum(x y) is the power. H is times the impedance of vacuum.
#pragma once

#include <vector>

#include "fieldfare/fdtd/ports/guide.hpp"
#include "fieldfare/fdtd/ports/sparse_lu.hpp"

namespace fieldfare::fdtd {

/// A transverse electric edge that is not metal, with the magnetic one that crosses it.
struct SectionEdge {
  Spot spot{};
  int along = 0;
  double length = 0;
  double dual = 0;
  Vec2 middle{};  ///< From -1 to 1 across the guide.
  Response electric;
  Response magnetic;
  std::array<int, 2> conductors{};  ///< At its ends, or -1.
};

/// A component along the guide: E on a node or H in a cell, with its column of G or its row of C.
struct AxialField {
  Spot spot{};
  Response response;
  bool in_conductor = false;
  std::vector<std::pair<int, double>> edges;

  /// The divergence or the curl.
  [[nodiscard]] Complex of(std::span<const Complex> transverse) const;
};

struct CrossSection {
  const Scheme& scheme;
  PortPlane plane;
  Guide guide;
  std::vector<SectionEdge> edges;
  std::vector<AxialField> nodes;
  std::vector<AxialField> cells;
  double size = 0;  ///< The longer side of the guide.
  double shorter_side = 0;

  CrossSection(const PortPlane& port_plane, const Discretisation& discretisation, double top_frequency);

  /// omega / c, as the timestep leaves it.
  [[nodiscard]] double wavenumber(double frequency) const;
  /// The permittivity or permeability of an edge.
  [[nodiscard]] Complex constant(const Response& response, double frequency) const;
  /// The largest refractive index outside conductors.
  [[nodiscard]] double largest_index(double frequency) const;
  /// Whether it has no loss and one wave speed, so that its modes keep their shape at all frequencies.
  [[nodiscard]] bool is_homogeneous() const;
  /// Whether it has the same modes.
  [[nodiscard]] bool matches(const CrossSection& other) const;

  /// The matrix whose eigenvalues are the squared propagation constants, less `shift`. Its eigenvectors are the x of
  /// the modes, and those of its transpose their y.
  [[nodiscard]] std::vector<SparseEntry> wave_matrix(double frequency, Complex shift) const;
  /// -dy/dz for each column x.
  [[nodiscard]] Matrix shunt_currents(const Matrix& x, double frequency) const;
  /// What each conductor carries, as (conductor, column of y).
  [[nodiscard]] Matrix conductor_currents(const Matrix& y) const;
};

}  // namespace fieldfare::fdtd
