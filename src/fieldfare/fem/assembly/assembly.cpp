#include "fieldfare/fem/assembly/assembly.hpp"

#include <algorithm>

#include "fieldfare/base/overloaded.hpp"
#include "fieldfare/device/launch.hpp"
#include "fieldfare/fem/assembly/cells.hpp"
#include "fieldfare/fem/assembly/faces.hpp"
#include "fieldfare/fem/assembly/pattern.hpp"

namespace fieldfare::fem {
namespace assembly {
namespace {

/// Visits the straight cells, and then the curved ones in runs, whose frames take a bounded share of the memory even
/// if all cells are curved.
template <class Medium, class Visit>
void visit_cells(Stream& stream, const Space& space, const Form<Medium>& form, const Visit& visit) {
  FF_ASSERT(form.cell_regions.size() == space.cell_count());
  const mesh::TopologyView mesh = space.topology().view();
  const Buffer<Medium> by_region(stream, form.media);
  const Media<Medium> media{form.cell_regions, by_region.view()};
  {
    const Buffer<Pair> reference(stream, kernels::reference_tensor<Medium, 3, double, Pair>(space.order()));
    Buffer<Tensor<Medium>> tensors(stream, space.cell_count(), unset);
    for_each(stream, tensors.size(), MakeTensors<Medium>{mesh, media, tensors.view()});
    visit(StraightCells<Medium>{space.view(), tensors.view(), reference.view()}, tensors.size());
  }
  const Index curved = mesh.curved_cells.size();
  if (curved == 0) return;
  const CurvedTables tables(stream, space);
  const Index points = tables.rule().points.size();
  const Index run = std::min(curved, curved_scratch_bytes(space.node_count()) / (points * Index{sizeof(Frame)}));
  Buffer<Frame> frames(stream, run * points, unset);
  for (Index first = 0; first < curved; first += run) {
    const Index count = std::min(run, curved - first);
    for_each(stream, count * points, FrameCurvedCells{mesh, tables.rule(), first, frames.view()});
    visit(CurvedCells<Medium>{space.view(), media, tables.rule(), first, count, frames.view()}, count);
  }
}

/// Sets every row of the target.
template <template <int> class Sum, class Medium>
void gather_rows(Stream& stream, const Space& space, const Form<Medium>& form, const typename Sum<1>::Target& target) {
  constexpr int components = Media<Medium>::components;
  using Row = Sum<components>;
  visit_cells(stream, space, form,
              Overloaded{[&](const StraightCells<Medium>& cells, Index /*count*/) {
                           for_each(stream, space.node_count(), GatherStraight<Medium, Row>{cells, target});
                         },
                         [&](const CurvedCells<Medium>& cells, Index count) {
                           for_each(stream, count * space.nodes_per_cell(), GatherCurved<Medium, Row>{cells, target});
                         }});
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
  Buffer<double> by_cell(stream, Index{space.cell_count()} * count);
  visit_cells(stream, space, form, [&]<class Cells>(const Cells& cells, Index cell_count) {
    for_each(stream, cell_count, CellEnergies<Cells>{cells, x, count, by_cell.view()});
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
