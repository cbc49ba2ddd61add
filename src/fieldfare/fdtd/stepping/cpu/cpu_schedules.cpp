#include "fieldfare/fdtd/stepping/cpu/cpu_schedules.hpp"

#include "fieldfare/fdtd/stepping/cpu/wavefront.hpp"
#include "fieldfare/fdtd/stepping/memory.hpp"
#include "fieldfare/fdtd/stepping/sweep.hpp"

namespace fieldfare::fdtd {
namespace {

template <class Real>
class PlainSchedule : public Schedule<Real> {
 public:
  PlainSchedule(Stream& stream, const Scheme& scheme, const Layout& layout) : Schedule<Real>(stream, scheme, layout) {}

  [[nodiscard]] ScheduleKind kind() const override { return ScheduleKind::plain; }

  void advance(const Batch<Real>& batch) override {
    for (int step = 0; step < batch.steps; ++step) {
      sweep<false>(batch, step);
      sweep<true>(batch, step);
    }
  }

 private:
  template <bool kElectric>
  void sweep(const Batch<Real>& batch, int step) {
    const Sweep<kElectric, Real> half_step{this->lattice_.tables(), batch, this->state_.data(), step};
    const Layout& layout = half_step.tables.layout;
#pragma omp parallel for collapse(2) num_threads(this->stream_.device().threads())
    for (int z = 0; z < layout.nodes[2]; ++z) {
      for (int y = 0; y < layout.nodes[1]; ++y) {
        for (int pack = 0; pack < layout.packs; ++pack) half_step.update(pack, y, z);
      }
    }
  }
};

}  // namespace

template <class Real>
std::unique_ptr<Schedule<Real>> make_cpu_schedule(Stream& stream, const Scheme& scheme,
                                                  std::optional<ScheduleKind> kind, Index memory) {
  if (kind != ScheduleKind::plain) return cpu::make_wavefront_schedule<Real>(stream, scheme, memory);
  constexpr int width = Pack<Real>::width;
  const Layout layout = make_layout(scheme, width, separate_arrays(scheme.shape(), width));
  require_room<Real>(layout, stream.device(), memory);
  return std::make_unique<PlainSchedule<Real>>(stream, scheme, layout);
}

template std::unique_ptr<Schedule<float>> make_cpu_schedule(Stream&, const Scheme&, std::optional<ScheduleKind>, Index);
template std::unique_ptr<Schedule<double>> make_cpu_schedule(Stream&, const Scheme&, std::optional<ScheduleKind>,
                                                             Index);

}  // namespace fieldfare::fdtd
