#include "fieldfare/fdtd/stepping/cpu/wavefront.hpp"

#include <bit>
#include <map>

#include "fieldfare/fdtd/stepping/cpu/choose_tiling.hpp"
#include "fieldfare/fdtd/stepping/cpu/front.hpp"
#include "fieldfare/fdtd/stepping/memory.hpp"

namespace fieldfare::fdtd::cpu {
namespace {

FieldStrides interleaved_packs(const Int3& nodes, int width) {
  const Index pack = Index{component_count} * width;
  const Index row = pack * divide_up(nodes[0], width) + Index{row_gap} * width;
  const Index plane = row * (nodes[1] + 1);
  return {.component = width,
          .row = row,
          .plane = plane,
          .strip = pack,
          .strip_shift = std::countr_zero(static_cast<unsigned>(width)),
          .origin = plane,
          .size = plane * (nodes[2] + 1),
          .interleaved_sums = true};
}

template <class Real>
RowKernels<Real> row_kernels([[maybe_unused]] InstructionSet set, const Layout& layout) {
  auto find = &row_kernel<InstructionSet::baseline, Real>;
#ifdef __x86_64__
  if (set == InstructionSet::avx2) find = &row_kernel<InstructionSet::avx2, Real>;
  if (set == InstructionSet::avx512) find = &row_kernel<InstructionSet::avx512, Real>;
#endif
  const auto& [x, y, z] = layout.layers;
  RowKernels<Real> kernels;
  for (const bool in_y : {false, true}) {
    for (const bool in_z : {false, true})
      kernels[in_y][in_z] = find(in_y, in_z, x.mur || (in_y && y.mur) || (in_z && z.mur));
  }
  return kernels;
}

template <class Real>
class WavefrontSchedule : public Schedule<Real> {
 public:
  WavefrontSchedule(Stream& stream, const Scheme& scheme, const Layout& layout, InstructionSet set,
                    const std::optional<Tiling>& tiling)
      : Schedule<Real>(stream, scheme, layout),
        places_{layout.packs, layout.nodes[1], layout.nodes[2]},
        kernels_(row_kernels<Real>(set, layout)),
        given_tiling_(tiling),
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
    if (batch.steps == 0) return;
    for (int axis = 0; axis < 3; ++axis) gather_profiles(axis);  // A Mur wall may have opened.
    operands_.batch = batch;
    for_each_tile(places_, batch.steps, tiling_for(batch.steps), threads(),
                  [&](const Tile& tile) { advance_tile(operands_, kernels_, tile); });
  }

 private:
  [[nodiscard]] int lanes(int axis) const { return axis == 0 ? operands_.tables.layout.width : 1; }

  [[nodiscard]] int threads() const { return this->stream_.device().threads(); }

  const Tiling& tiling_for(int steps) {
    if (given_tiling_) return *given_tiling_;
    const auto [chosen, is_new] = chosen_tilings_.try_emplace(steps);
    if (is_new) chosen->second = choose_tiling(operands_.tables.layout, sizeof(Real), steps, these_cores(threads()));
    return chosen->second;
  }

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
  RowKernels<Real> kernels_;
  std::optional<Tiling> given_tiling_;
  std::map<int, Tiling> chosen_tilings_;  ///< By the steps in a batch.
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
  return std::make_unique<WavefrontSchedule<Real>>(stream, scheme, layout, set, options.tiling);
}

template std::unique_ptr<Schedule<float>> make_wavefront_schedule(Stream&, const Scheme&, Index,
                                                                  const WavefrontOptions&);
template std::unique_ptr<Schedule<double>> make_wavefront_schedule(Stream&, const Scheme&, Index,
                                                                   const WavefrontOptions&);

}  // namespace fieldfare::fdtd::cpu
