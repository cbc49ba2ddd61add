#include "fieldfare/geometry/chords.hpp"

#include <cmath>

namespace fieldfare {

void merge(Chords& chords) {
  const auto before = [](const Chord& a, const Chord& b) {
    return a.line != b.line ? a.line < b.line : a.from < b.from;
  };
  if (!std::is_sorted(chords.begin(), chords.end(), before)) std::sort(chords.begin(), chords.end(), before);
  std::size_t count = 0;
  for (const Chord& chord : chords) {
    if (count > 0 && chords[count - 1].line == chord.line && chords[count - 1].to >= chord.from) {
      chords[count - 1].to = std::max(chords[count - 1].to, chord.to);
    } else {
      chords[count++] = chord;
    }
  }
  chords.resize(count);
}

Chords subtract(const Chords& kept, const Chords& removed) {
  Chords rest;
  auto hole = removed.begin();
  for (Chord chord : kept) {
    while (hole != removed.end() && (hole->line < chord.line || (hole->line == chord.line && hole->to < chord.from)))
      ++hole;
    for (auto next = hole; next != removed.end() && next->line == chord.line && next->from <= chord.to; ++next) {
      if (next->from > chord.from) rest.push_back({chord.line, chord.from, std::nextafter(next->from, -HUGE_VAL)});
      chord.from = std::nextafter(next->to, HUGE_VAL);
    }
    if (chord.from <= chord.to) rest.push_back(chord);
  }
  return rest;
}

}  // namespace fieldfare
