#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/discretise/yee_grid.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::fdtd {

/// The overlap of the transverse field on a plane with a mode, and the share of that field's square that it holds.
class ModeProbe {
 public:
  /// Adds its view to the scheme; or a warning, and its trace has no channels, if the probe is no plane inside the
  /// grid.
  ModeProbe(const Model& model, const FieldProbe& probe, const YeeGrid& grid, Scheme& scheme,
            std::vector<Warning>& warnings);

  /// Adds a sample, if the view is its own.
  void take(int view, std::span<const float> values);
  [[nodiscard]] const Trace& trace() const { return trace_; }

 private:
  void weigh_nodes(const Model& model, const FieldProbe& probe, const YeeGrid& grid, const NodeBox& plane, int normal);

  double weight_;
  std::optional<int> view_;
  std::vector<double> areas_;  ///< Of each value of the view.
  std::vector<double> mode_;   ///< Normalised, and times the area.
  Trace trace_;
};

}  // namespace fieldfare::fdtd
