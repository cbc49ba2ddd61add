#include "fieldfare/kernels/fft/long_lines.hpp"

namespace fieldfare::kernels::fft {

template <class Real>
void run_long_step(Stream& stream, const LongBatch<Real>& batch, const Step<Real>& step, bool back) {
  const LongStep<Real> kernel{batch.for_items(step.items), step, back};
  for_each(stream, batch.lines * kernel.batch.workers, kernel);
}

template void run_long_step(Stream&, const LongBatch<float>&, const Step<float>&, bool);
template void run_long_step(Stream&, const LongBatch<double>&, const Step<double>&, bool);

}  // namespace fieldfare::kernels::fft
