// The schedule for lines that no tile holds, on either processor: they lie in scratch memory, and each stage is a
// launch of its own.
#pragma once

#include <algorithm>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/fft/pass.hpp"

namespace fieldfare::kernels::fft {

/// Some lines of a pass in scratch memory, each shared among workers that do `chunk` items.
template <class Real>
struct LongBatch {
  Point<Real>* points;
  int extent;
  Index first_line;  ///< Counted through all planes.
  Index lines;
  int chunk;
  int workers = 0;  ///< For each line.

  [[nodiscard]] LongBatch for_items(int items) const {
    return {points, extent, first_line, lines, chunk, divide_up(items, chunk)};
  }
  [[nodiscard]] FF_HD Point<Real>* line(Index worker) const { return points + worker / workers * extent; }
  [[nodiscard]] FF_HD Share share(Index worker) const {
    const int first = static_cast<int>(worker % workers) * chunk;
    return {first, 1, first + chunk};
  }
};

template <class Real>
struct LongStep {
  LongBatch<Real> batch;
  Step<Real> step;
  bool back;

  FF_HD void operator()(Index worker) const {
    run_step<PlainEnds::Middle>(step, back, batch.line(worker), batch.share(worker));
  }
};

template <class Real>
void run_long_step(Stream& stream, const LongBatch<Real>& batch, const Step<Real>& step, bool back);

template <class Pass>
struct LongPhase {
  using Real = typename Pass::Real;
  LongBatch<Real> batch;
  Pass pass;
  Phase phase;

  template <Phase kPhase>
  FF_HD void run(Index worker) const {
    const Index line = batch.first_line + worker / batch.workers;
    const auto opened = pass.template open<kPhase, Real>(line / pass.lines(), line % pass.lines());
    pass.template run<kPhase, PlainEnds>(opened, batch.line(worker), batch.share(worker));
  }

  FF_HD void operator()(Index worker) const {
    if (phase == Phase::enter)
      run<Phase::enter>(worker);
    else if (phase == Phase::leave)
      run<Phase::leave>(worker);
    else if constexpr (Pass::course == Course::there_and_back)
      run<Phase::turn>(worker);
  }
};

/// Takes lines that fill about `batch_bytes` at a time.
template <class Pass>
void run_long_lines(Stream& stream, const Pass& pass, Index batch_bytes) {
  using Real = typename Pass::Real;
  const auto& steps = pass.plan->steps();
  const int extent = pass.plan->extent(), chunk = stream.device().is_gpu() ? 1 : 1024;
  const Index lines = pass.planes * pass.lines();
  const Index most = std::clamp<Index>(batch_bytes / (extent * Index{sizeof(Point<Real>)}), 1, lines);
  Buffer<Point<Real>> scratch(stream, most * extent, unset);
  for (Index first = 0; first < lines; first += most) {
    const LongBatch<Real> batch{scratch.data(), extent, first, std::min(most, lines - first), chunk};
    const auto run_phase = [&](Phase phase) {
      const LongPhase<Pass> kernel{batch.for_items(pass.stages.length), pass, phase};
      for_each(stream, batch.lines * kernel.batch.workers, kernel);
    };
    run_phase(Phase::enter);
    walk_middle<Pass::course>(
        static_cast<int>(steps.size()), [&](int i, bool back) { run_long_step(stream, batch, steps[i], back); },
        run_phase);
    run_phase(Phase::leave);
  }
}

}  // namespace fieldfare::kernels::fft
