#include "fieldfare/run/progress_line.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <vector>

#include "fieldfare/base/text.hpp"

namespace fieldfare::run {
namespace {

constexpr int bar_length = 20;

std::string duration(double seconds) {
  if (seconds < 100) return std::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 100 * 60) return std::format("{:.0f} min", seconds / 60);
  return std::format("{:.1f} h", seconds / 3600);
}

}  // namespace

std::string progress_line(const Progress& progress, double seconds, double first_done, int columns) {
  const double done = progress.done > 0 ? std::min(progress.done, 1.0) : 0;
  const std::string line =
      std::format("[{:-<{}}] {:3.0f}%  ", std::string(static_cast<std::size_t>(done * bar_length), '#'), bar_length,
                  std::floor(100 * done));
  std::vector<std::string> parts;
  if (done > first_done) parts.push_back(duration(seconds * (1 - done) / (done - first_done)) + " left");
  if (!progress.stage.empty()) parts.push_back(progress.stage);
  if (progress.steps > 0 || parts.empty()) parts.push_back(std::format("step {}", progress.steps));
  if (progress.iterations > 0) parts.push_back(std::format("iteration {}", progress.iterations));
  return (line + joined(parts, ", ")).substr(0, columns);
}

}  // namespace fieldfare::run
