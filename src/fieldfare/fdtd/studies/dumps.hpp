// The dumps of a model with its own signal.
#pragma once

#include <optional>
#include <vector>

#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/discretise/yee_grid.hpp"
#include "fieldfare/fdtd/stepping/stepper.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::fdtd {

class Dumps {
 public:
  /// Adds their views to the scheme. Dumps in time get none if there is no sink.
  Dumps(const Model& model, const YeeGrid& grid, Discretisation& discretisation, const FrameSink& sink);

  /// Passes a frame to the sink, if the view is that of a dump.
  void take(int view, Index step, std::span<const float> values) const;
  /// Adds a map for each dump, in their order.
  void collect(Stepper& stepper, Results& results) const;

 private:
  /// A component that is no stored field. The view gives its terms on the edges; they are added, multiplied by each
  /// edge's factor, and only then interpolated, since the factors jump between materials.
  struct Derived {
    int terms = 1;
    Int3 shape{};                ///< Of the edges.
    std::vector<float> factors;  ///< 1 if empty.
    Sampling from_edges;
  };

  struct Placed {
    FieldMap map;
    std::optional<int> view;
    std::vector<Derived> derived;  ///< Empty for E and H.
  };

  static Derived derive(const FieldDump& dump, const YeeGrid& grid, const Filling& filling, Sampling wanted,
                        View& view);
  template <class Value>
  static void interpolate(const Placed& placed, const Value*& terms, std::vector<Value>& result);

  const std::vector<FieldDump>& dumps_;
  const FrameSink& sink_;
  double timestep_;
  std::vector<Placed> placed_;
};

}  // namespace fieldfare::fdtd
