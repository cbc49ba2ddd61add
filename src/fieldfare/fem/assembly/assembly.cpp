#include "fieldfare/fem/assembly/assembly.hpp"

#include <algorithm>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/fem/assembly/cells.hpp"
#include "fieldfare/fem/assembly/faces.hpp"
#include "fieldfare/fem/assembly/pattern.hpp"

namespace fieldfare::fem {
namespace assembly {
namespace {

/// A form's cells on the device.
template <class Medium>
class CellIntegrals {
 public:
  CellIntegrals(Stream& stream, const Space& space, const Form<Medium>& form)
      : stream_(stream),
        space_(space),
        media_table_(stream, form.media),
        reference_(stream, kernels::reference_tensor<Medium, 3, double, Pair>(space.order())),
        media_{form.cell_regions, media_table_.view()} {
    FF_ASSERT(form.cell_regions.size() == space.cell_count());
  }

  [[nodiscard]] StraightCells<Medium> straight() const { return {space_.view(), media_, reference_.view()}; }

  /// Visits the curved cells in runs, whose frames take a bounded share of the memory even if all cells are curved.
  template <class Visit>
  void for_curved_runs(const Visit& visit) const {
    const Index curved = space_.topology().curved_cells.size();
    if (curved == 0) return;
    const CurvedTables tables(stream_, space_);
    const Index points = tables.rule().points.size();
    const Index run = std::min(curved, curved_scratch_bytes(space_.node_count()) / (points * Index{sizeof(Frame)}));
    Buffer<Frame> frames(stream_, run * points, unset);
    for (Index first = 0; first < curved; first += run) {
      const Index count = std::min(run, curved - first);
      for_each(stream_, count * points,
               FrameCurvedCells{space_.topology().view(), tables.rule(), first, frames.view()});
      visit(CurvedCells<Medium>{space_.view(), media_, tables.rule(), first, count, frames.view()});
    }
  }

 private:
  Stream& stream_;
  const Space& space_;
  Buffer<Medium> media_table_;
  Buffer<Pair> reference_;
  Media<Medium> media_;
};

/// Sets every row of the target.
template <template <int> class Sum, class Medium>
void gather_rows(Stream& stream, const Space& space, const Form<Medium>& form, const typename Sum<1>::Target& target) {
  constexpr int components = Media<Medium>::components;
  using Row = Sum<components>;
  const CellIntegrals<Medium> cells(stream, space, form);
  for_each(stream, space.node_count(), GatherStraight<Medium, Row>{cells.straight(), target});
  cells.for_curved_runs([&](const CurvedCells<Medium>& run) {
    for_each(stream, run.count * space.nodes_per_cell(), GatherCurved<Medium, Row>{run, target});
  });
  for (const FaceMass& term : form.face_masses) {
    FF_ASSERT(term.coefficients.size() == term.faces.size());
    const Faces faces(stream, space, term.faces,
                      term.centre ? FaceWeight{FaceWeight::radial, *term.centre} : FaceWeight{});
    for_each(stream, faces.view().keys.size(),
             GatherFaceMass<components, Row>{faces.view(), term.coefficients, target});
  }
}

}  // namespace
}  // namespace assembly

Index curved_scratch_bytes(Index nodes) { return std::max(Index{1} << 20, 128 * nodes); }

template <class Medium>
kernels::CsrMatrix<double> assemble(Stream& stream, const Space& space, const Form<Medium>& form) {
  kernels::CsrMatrix<double> matrix = assembly::sparsity_pattern(stream, space, Medium::components(3));
  assembly::gather_rows<assembly::MatrixRow>(stream, space, form, matrix.view());
  return matrix;
}

template <class Medium>
void multiply(Stream& stream, const Space& space, const Form<Medium>& form, Span<const double> x, Span<double> y,
              int count) {
  FF_ASSERT(count > 0 && x.size() == Index{space.node_count()} * Medium::components(3) * count);
  FF_ASSERT(y.size() == x.size() && y.data() != x.data());
  assembly::gather_rows<assembly::ProductRow>(stream, space, form, {x, y, count});
}

template <class Medium>
std::vector<double> energies(Stream& stream, const Space& space, const Form<Medium>& form, Span<const double> x,
                             int count) {
  using namespace assembly;
  FF_ASSERT(count > 0 && x.size() == Index{space.node_count()} * Medium::components(3) * count);
  const CellIntegrals<Medium> cells(stream, space, form);
  Buffer<double> by_cell(stream, Index{space.cell_count()} * count);
  for_each(stream, space.cell_count(), CellEnergies<StraightCells<Medium>>{cells.straight(), x, count, by_cell.view()});
  cells.for_curved_runs([&](const CurvedCells<Medium>& run) {
    for_each(stream, run.count, CellEnergies<CurvedCells<Medium>>{run, x, count, by_cell.view()});
  });
  return sum_by_region(stream, form.cell_regions, static_cast<int>(form.media.size()), by_cell.view(), count);
}

#define FF_INSTANTIATE_FORM(Medium)                                                                          \
  template kernels::CsrMatrix<double> assemble(Stream&, const Space&, const Form<Medium>&);                  \
  template void multiply(Stream&, const Space&, const Form<Medium>&, Span<const double>, Span<double>, int); \
  template std::vector<double> energies(Stream&, const Space&, const Form<Medium>&, Span<const double>, int)
FF_INSTANTIATE_FORM(Diffusion);
FF_INSTANTIATE_FORM(Elasticity);
#undef FF_INSTANTIATE_FORM

}  // namespace fieldfare::fem
