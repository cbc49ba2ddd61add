#pragma once

#include "fieldfare/kernels/fft/ends.hpp"
#include "fieldfare/kernels/fft/lines.hpp"

namespace fieldfare::kernels::fft {

/// A line of a pass is brought into a tile, turned round there if it goes there and back, and taken out. The plan's
/// steps run in between.
enum class Phase { enter, turn, leave };

/// The transforms of all lines along one axis. `Space` and `Spectrum` have their `lines`, and `open` one of them as
/// ends.hpp wants it. A schedule decides who works on which lines, and when.
template <Course kCourse, class Space, class Spectrum>
struct Pass {
  using Real = typename Space::Real;
  static constexpr Course course = kCourse;

  const LinePlan<Real>* plan = nullptr;  ///< For the host.
  EndStages<Real> stages{};
  Space space{};
  Spectrum spectrum{};
  Index planes = 0;
  Real scale = 1;  ///< Of what returns to space.

  Pass() = default;
  Pass(const LinePlan<Real>& plan, const Space& space, const Spectrum& spectrum, Index planes)
      : plan(&plan), stages(plan.ends()), space(space), spectrum(spectrum), planes(planes) {}

  /// Of complex lines in a plane.
  [[nodiscard]] FF_HD Index lines() const { return divide_up<Index>(space.lines.count, Space::lines_in_one); }

  FF_HD static constexpr bool is_in_space(Phase phase) {
    return phase == Phase::enter ? kCourse != Course::backward : phase == Phase::leave && kCourse != Course::forward;
  }
  /// What the phase reads or writes.
  [[nodiscard]] FF_HD const Lines<Real>& array(Phase phase) const {
    return is_in_space(phase) ? space.lines : spectrum.lines;
  }
  [[nodiscard]] Lines<Real>& array(Phase phase) { return is_in_space(phase) ? space.lines : spectrum.lines; }

  /// The line, in the form that the phase needs.
  template <Phase kPhase, class V>
  [[nodiscard]] FF_HD auto open(Index plane, Index line) const {
    if constexpr (is_in_space(kPhase))
      return space.template open<V>(plane, line);
    else
      return spectrum.template open<V>(plane, line);
  }

  template <Phase kPhase, class Ends, class Opened, class V>
  FF_HD void run(const Opened& opened, Point<V>* line, Share share) const {
    if constexpr (is_in_space(kPhase)) {
      Ends::Outer::choose(stages.outer, [&]<int kRadix>() FF_INLINED {
        outer_stage<Ends, kPhase == Phase::leave, kRadix>(stages, opened, line, share, scale);
      });
    } else if constexpr (Spectrum::mirrored) {
      Ends::MirroredInner::choose(stages.inner, [&]<int kRadix>() FF_INLINED {
        mirrored_inner_stage<Ends, kCourse, kRadix>(stages, opened, line, share);
      });
    } else {
      Ends::Inner::choose(stages.inner, [&]<int kRadix>() FF_INLINED {
        inner_stage<Ends, kPhase == Phase::enter, kRadix>(stages, opened, line, share);
      });
    }
  }
};

/// The two passes over a plane that a pass is one of. They share one GPU kernel, also when only one runs.
template <class Pass>
struct Partners {
  using Rows = Pass;
  using Columns = Pass;
};

/// The order of a pass's work between entering and leaving: calls `step(index, back)` and `turn(phase)`.
template <Course kCourse, class RunStep, class Turn>
FF_HD void walk_middle(int steps, const RunStep& step, const Turn& turn) {
  const int first = kCourse == Course::backward ? steps : 0, end = kCourse == Course::forward ? steps : 2 * steps;
  FF_ROLLED for (int i = first; i <= end; ++i) {
    if constexpr (kCourse == Course::there_and_back) {
      if (i == steps) turn(std::integral_constant<Phase, Phase::turn>());
    }
    if (i < end) step(i < steps ? i : 2 * steps - 1 - i, i >= steps);
  }
}

}  // namespace fieldfare::kernels::fft
