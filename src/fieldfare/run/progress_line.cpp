#include "fieldfare/run/progress_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fieldfare::run {
namespace {

constexpr int bar_length = 20;

std::string duration(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 100 * 60) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

std::string progress_line(const fdtd::Progress& progress, double seconds, double first_done, int columns) {
  const double done = progress.done > 0 ? std::min(progress.done, 1.0) : 0;
  std::string line = fmt::format("[{:-<{}}] {:3.0f}%  ", std::string(static_cast<std::size_t>(done * bar_length), '#'),
                                 bar_length, std::floor(100 * done));
  if (done > first_done) line += duration(seconds * (1 - done) / (done - first_done)) + " left, ";
  if (!progress.stage.empty()) line += progress.stage + ", ";
  return (line + fmt::format("step {}", progress.steps)).substr(0, columns);
}

}  // namespace fieldfare::run
