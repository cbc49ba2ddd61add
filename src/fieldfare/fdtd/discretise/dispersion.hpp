// The poles of materials, as circuits on the edges that lie in them.
#pragma once

#include "fieldfare/fdtd/discretise/filling.hpp"

namespace fieldfare::fdtd {

class Dispersion {
 public:
  /// Notes the substances as they were averaged. The arguments but the filling must outlive it.
  Dispersion(const Model& model, const YeeGrid& grid, const Scene& scene, const Filling& filling);

  /// Where a constant has been scaled since, so will its poles be.
  void note_scaling(const Filling& filling);
  void add_poles(double timestep, Filling& filling, int threads, std::vector<Warning>& warnings) const;

 private:
  const Model& model_;
  const YeeGrid& grid_;
  const Scene& scene_;
  std::vector<const Material*> materials_;  ///< Those that have poles, or may get some for their loss tangent.
  NodeMap<Substance> plain_;
  NodeMap<Shares> scales_;
};

}  // namespace fieldfare::fdtd
