// One sparse system, from Matrix Market files to a file.
#pragma once

#include "fieldfare/run/run.hpp"
#include "fieldfare/solvers/automatic/solve.hpp"

namespace fieldfare::run {

struct SystemRequest {
  std::filesystem::path matrix_file;
  std::filesystem::path sides_file;     ///< If empty, B is one column of ones.
  std::filesystem::path solution_file;  ///< If empty, X is not saved.
  DeviceChoice device = DeviceChoice::automatic;
  int threads = 0;  ///< Zero means one for each core.
  solvers::LinearOptions options;
};

struct SystemOutcome {
  Index unknowns = 0, entries = 0, sides = 0;
  Device device = Device::cpu();
  solvers::LinearReport report;
  double read_seconds = 0, write_seconds = 0;
};

/// Throws InputError if the input is wrong, and SolveError if there is no solution to trust; it then writes nothing.
SystemOutcome solve_system(const SystemRequest& request, const Listener& listener = {});

}  // namespace fieldfare::run
