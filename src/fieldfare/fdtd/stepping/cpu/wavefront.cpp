#include "fieldfare/fdtd/stepping/cpu/wavefront.hpp"

#include <bit>

#include "fieldfare/fdtd/stepping/cpu/choose_tiling.hpp"
#include "fieldfare/fdtd/stepping/cpu/tile_kernel.hpp"
#include "fieldfare/fdtd/stepping/memory.hpp"

namespace fieldfare::fdtd::cpu {
namespace {

FieldStrides interleaved_packs(const Int3& nodes, int width) {
  const Index pack = Index{component_count} * width;
  const Index row = pack * divide_up(nodes[0], width);
  const Index plane = row * nodes[1];
  return {.component = width,
          .row = row,
          .plane = plane,
          .strip = pack,
          .strip_shift = std::countr_zero(static_cast<unsigned>(width)),
          .origin = row,
          .size = row + plane * nodes[2]};
}

template <class Real>
auto tile_kernel([[maybe_unused]] InstructionSet set) {
#ifdef __x86_64__
  if (set == InstructionSet::avx512) return &advance_tile<InstructionSet::avx512, Real>;
  if (set == InstructionSet::avx2) return &advance_tile<InstructionSet::avx2, Real>;
#endif
  return &advance_tile<InstructionSet::baseline, Real>;
}

template <class Real>
class WavefrontSchedule : public Schedule<Real> {
 public:
  WavefrontSchedule(Stream& stream, const Scheme& scheme, const Layout& layout, InstructionSet set,
                    const Tiling& tiling)
      : Schedule<Real>(stream, scheme, layout),
        places_{layout.packs, layout.nodes[1], layout.nodes[2]},
        set_(set),
        tiling_(tiling),
        operands_{.tables = this->lattice_.tables(), .state = this->state_.data()} {
    for (int axis = 0; axis < 3; ++axis) {
      profiles_[axis] = Buffer<Real>(stream, Index{places_[axis]} * profile_count * lanes(axis));
      operands_.profiles[axis] = profiles_[axis].data();
      const auto& [lower, upper] = scheme.axes[axis].absorbers;
      operands_.cpml[axis] = !lower.electric.empty() || !upper.electric.empty();
    }
  }

  [[nodiscard]] ScheduleKind kind() const override { return ScheduleKind::wavefront; }

  void advance(const Batch<Real>& batch) override {
    for (int axis = 0; axis < 3; ++axis) gather_profiles(axis);  // A Mur wall may have opened.
    operands_.batch = batch;
    const auto kernel = tile_kernel<Real>(set_);
    for_each_tile(places_, batch.steps, tiling_, [&](const Tile& tile) { kernel(operands_, tile); });
  }

 private:
  [[nodiscard]] int lanes(int axis) const { return axis == 0 ? operands_.tables.layout.width : 1; }

  void gather_profiles(int axis) {
    Real* to = profiles_[axis].data();
    for (Index place = 0; place < places_[axis]; ++place) {
      for (int which = 0; which < profile_count; ++which) {
        const Real* from = operands_.tables.profile(axis, static_cast<Profile>(which)) + place * lanes(axis);
        to = std::copy_n(from, lanes(axis), to);
      }
    }
  }

  Int3 places_;
  InstructionSet set_;
  Tiling tiling_;
  std::array<Buffer<Real>, 3> profiles_;
  Operands<Real> operands_;
};

}  // namespace

template <class Real>
std::unique_ptr<Schedule<Real>> make_wavefront_schedule(Stream& stream, const Scheme& scheme, Index memory,
                                                        const WavefrontOptions& options) {
  const InstructionSet set = options.instruction_set.value_or(supported_instruction_sets().back());
  const int width = vector_bytes(set) / sizeof(Real);
  const Layout layout = make_layout(scheme, width, interleaved_packs(scheme.shape(), width));
  require_room<Real>(layout, stream.device(), memory);
  const Tiling tiling = options.tiling.value_or(choose_tiling(layout, sizeof(Real), stream.device().threads()));
  return std::make_unique<WavefrontSchedule<Real>>(stream, scheme, layout, set, tiling);
}

template std::unique_ptr<Schedule<float>> make_wavefront_schedule(Stream&, const Scheme&, Index,
                                                                  const WavefrontOptions&);
template std::unique_ptr<Schedule<double>> make_wavefront_schedule(Stream&, const Scheme&, Index,
                                                                   const WavefrontOptions&);

}  // namespace fieldfare::fdtd::cpu
