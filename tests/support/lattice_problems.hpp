// Linear systems on a box, for tests and benchmarks of solvers. Unknowns are in lexicographic order, z fastest, and
// those on a support are removed. They share no code with the product's assembly.
#pragma once

#include <functional>
#include <vector>

#include "fieldfare/kernels/sparse/csr.hpp"

namespace fieldfare::testing {

enum class Support { all_sides, side_xmin, none };

/// Six Kuhn tetrahedra to a brick, under a uniform load.
struct LatticeProblem {
  Int3 vertices{2, 2, 2};  ///< Along each axis.
  Vec3 size{1, 1, 1};
  int order = 1;         ///< 1 or 2.
  bool elastic = false;  ///< With Poisson's ratio 0.3; otherwise Poisson's equation.
  Support support = Support::all_sides;
  double jitter = 0.2;  ///< How far an inner vertex may move along each axis, as a share of a brick.
  /// The conductivity or Young's modulus of a brick. Without it, 1.
  std::function<double(const Int3&)> stiffness;
};

struct LinearSystem {
  kernels::HostCsr<double> matrix;  ///< Of single numbers, even for elasticity.
  std::vector<double> load;
  std::vector<double> points;  ///< x, y and z of each node, at order 1.
};

LinearSystem assemble_on_lattice(const LatticeProblem& problem);

/// From order 1 to order 2, between nodes.
kernels::HostCsr<double> lattice_prolongation(const LatticeProblem& problem);

/// Finite differences for Poisson's equation in a grounded cube, with n^3 unknowns.
LinearSystem seven_point_system(int n);

}  // namespace fieldfare::testing
