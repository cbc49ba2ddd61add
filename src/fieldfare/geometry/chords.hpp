// The parts of a family of parallel lines that lie in a body, and the set operations on them.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace fieldfare {

/// A stretch along x, ends included, of the line with the given number.
struct Chord {
  int line = 0;
  double from = 0;
  double to = 0;
};

using Chords = std::vector<Chord>;

/// Sorts the chords by line and start, and joins those that meet.
void merge(Chords& chords);

/// Both must be merged, and so is the result.
Chords subtract(const Chords& kept, const Chords& removed);

/// Calls `visit(number, position)` for each line from `low` to `high`. The positions do not fall.
template <class Visit>
void for_lines(std::span<const double> lines, double low, double high, Visit visit) {
  for (auto line = std::ranges::lower_bound(lines, low); line != lines.end() && *line <= high; ++line) {
    visit(static_cast<int>(line - lines.begin()), *line);
  }
}

}  // namespace fieldfare
