// One checked run of the FDTD engine on a board.
#pragma once

#include <map>

#include "fdtd/board.hpp"
#include "fieldfare/fdtd/engine.hpp"

namespace fieldfare::bench {

/// Solves boards, and holds their probes to those of the plainest schedule of the device.
class Trials {
 public:
  /// Throws std::runtime_error if the probes differ, and InputError if the schedule cannot take the board.
  Results solve_and_check(const Board& board, Index steps, const fdtd::StepperOptions& options);

 private:
  const Results& reference(const Board& board, const fdtd::StepperOptions& options);

  std::map<std::tuple<Board, Precision, fdtd::ScheduleKind>, Results> references_;
};

/// For a board with parts: the wave from the port finds no voltage along the last via. Throws if it does.
void check_via(const Results& results);

}  // namespace fieldfare::bench
