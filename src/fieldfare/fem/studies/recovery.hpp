// Continuous fields from a solution's fluxes, which jump from cell to cell.
#pragma once

#include <optional>
#include <vector>

#include "fieldfare/fem/binding/problem.hpp"
#include "fieldfare/fem/space/space.hpp"
#include "fieldfare/fem/studies/laws.hpp"

namespace fieldfare::fem {

/// Its points are the nodes of a space of any order, but a node between media or on a sheet gives a point for each
/// side. The recovered flux at a point is the mean of its cells' own. It borrows the problem and the solution's space.
class Recovery {
 public:
  Recovery(const Problem& problem, const Space& of_solution, int order);

  [[nodiscard]] int order() const { return target().order(); }
  [[nodiscard]] Index point_count() const { return homes_.size(); }
  /// Of one cell after another.
  [[nodiscard]] const Buffer<int>& cell_points() const { return cell_points_; }
  [[nodiscard]] Buffer<Vec3> positions() const;

  /// The solution itself, plus `offset`.
  [[nodiscard]] Buffer<double> values(Column solution, int components, double offset = 0) const;

  /// With a medium for each zone.
  template <class Medium>
  [[nodiscard]] Buffer<double> fluxes(const std::vector<Medium>& media, Column solution) const;

  /// `weight` times the energy of the difference between the cells' own fluxes and the recovered one. Each cell's part
  /// of that is added to its indicator.
  template <class Medium>
  double misfit(const std::vector<Medium>& media, Column solution, double weight, Span<double> indicators) const;

 private:
  template <class Medium>
  using Fluxes = Buffer<typename Law<Medium>::Flux>;

  [[nodiscard]] const Space& target() const { return own_space_ ? *own_space_ : source_; }
  template <class Medium>
  Fluxes<Medium> own_fluxes(Span<const Medium> media, Column solution) const;
  template <class Medium>
  Buffer<double> averaged(const Fluxes<Medium>& own) const;

  const Problem& problem_;
  const Space& source_;
  std::optional<Space> own_space_;
  Buffer<Sample> basis_;  ///< The solution's, at the target's nodes.
  Buffer<int> cell_points_;
  Buffer<Incidence> homes_;  ///< The first cell of each point.
};

}  // namespace fieldfare::fem
