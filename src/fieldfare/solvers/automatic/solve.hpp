// Solves a sparse system of which nothing is known but its entries. docs/solvers.md gives the order of the methods.
#pragma once

#include <optional>
#include <string>

#include "fieldfare/kernels/sparse/csr.hpp"
#include "fieldfare/solvers/iteration.hpp"

namespace fieldfare::solvers {

enum class LinearMethod { automatic, cg, cocg, gmres, bicgstab, direct };

struct LinearOptions {
  LinearMethod method = LinearMethod::automatic;  ///< Any other has no fall-back.
  double tolerance = 1e-8;                        ///< For |b - A x| / |b|.
  int max_iterations = 10000;                     ///< Of each method.
  /// Gets the method's name, and iteration 0 before its set-up.
  std::function<void(const std::string&, const Progress&)> progress;
};

struct LinearReport {
  std::string structure;  ///< Such as "real symmetric".
  std::string method;
  bool on_host = false;  ///< A direct solver did the work, whatever the device.
  int iterations = 0;
  double residual = 0;
  std::optional<double> condition;  ///< Known only to a direct solver.
  double setup_seconds = 0;
  double solve_seconds = 0;           ///< With that of the methods that were given up.
  std::vector<std::string> given_up;  ///< Each names a method and says what became of it.
  std::vector<Warning> warnings;
};

template <class T>
struct LinearSolution {
  std::vector<T> x;
  LinearReport report;
};

/// For double or Complex. The matrix is square, of single numbers, and B is row-major, as X will be.
/// Throws SolveError if the matrix proves singular, or no method converges.
template <class T>
LinearSolution<T> solve_linear(Stream& stream, kernels::HostCsr<T> matrix, std::vector<T> b,
                               const LinearOptions& options = {});

}  // namespace fieldfare::solvers
