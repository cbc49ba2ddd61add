#pragma once

#include <string>

#include "fieldfare/post/progress.hpp"

namespace fieldfare::run {

/// Such as `[######--------------]  30%  12 s left, port 1 of 2, step 4800`, cut to `columns`.
/// `seconds` have passed since the first report, when `first_done` of the work was behind us.
std::string progress_line(const Progress& progress, double seconds, double first_done, int columns);

}  // namespace fieldfare::run
