// The links as a linear system on a device.
#pragma once

#include <vector>

#include "fieldfare/device/buffer.hpp"
#include "fieldfare/fdtd/electrostatics/links.hpp"
#include "fieldfare/kernels/poisson/poisson.hpp"
#include "fieldfare/solvers/krylov.hpp"

namespace fieldfare::fdtd::statics {

/// With one terminal at 1 V.
struct Excitation {
  std::vector<double> potential;  ///< Of each cell; zero in metal.
  std::vector<double> charges;    ///< On each terminal.
  int iterations = 0;
};

class Network {
 public:
  /// Seven arrays of floats, and the doubles of a solve.
  static constexpr Index bytes_a_cell = 7 * 4 + 6 * 8;

  Network(Stream& stream, const Links& links);

  /// Throws SolveError if the solver does not converge.
  Excitation excite(int terminal, const solvers::KrylovOptions& options);

 private:
  /// A link from a conductor. Capacitances here are in units of the vacuum's permittivity times `unit_`.
  struct Contact {
    int conductor = 0;
    Station other = 0;
    double capacitance = 0;
  };

  void gather(const Links& links);
  void weigh_cells(const Links& links, const std::vector<float>& to_conductors);
  void precondition(Span<const double> charge, Span<double> potential);

  Stream& stream_;
  const Scene& scene_;
  const Cells& cells_;
  double unit_;  ///< Of length. It keeps single precision in range.
  std::vector<Contact> contacts_;
  std::array<Buffer<float>, 3> to_next_;
  Buffer<float> to_conductors_, weights_, volumes_, density_;
  Buffer<double> total_charge_;
  kernels::Poisson<float> poisson_;
};

}  // namespace fieldfare::fdtd::statics
