#pragma once

#include <optional>

#include "fieldfare/fdtd/stepping/schedule.hpp"

namespace fieldfare::fdtd {

/// The schedule of that kind, or the fastest. Throws InputError if it needs more than `memory` bytes.
template <class Real>
std::unique_ptr<Schedule<Real>> make_cpu_schedule(Stream& stream, const Scheme& scheme,
                                                  std::optional<ScheduleKind> kind, Index memory);

}  // namespace fieldfare::fdtd
