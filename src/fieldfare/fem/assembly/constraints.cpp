#include "fieldfare/fem/assembly/constraints.hpp"

#include "fieldfare/device/launch.hpp"
#include "fieldfare/fem/assembly/constraint_kernels.hpp"

namespace fieldfare::fem {

Constraints::Constraints(Stream& stream, int node_count, int components)
    : components_(components), masks_(stream, node_count) {
  FF_ASSERT(components == 1 || components == 3);
}

void Constraints::fix(Stream& stream, Span<const int> nodes, unsigned mask) {
  for_each(stream, nodes.size(), assembly::FixNodes{nodes, mask & ((1U << components_) - 1), masks_.view()});
}

void Constraints::eliminate(Stream& stream, kernels::CsrMatrix<double>& matrix, Span<const double> values,
                            Span<double> right_sides, int count) const {
  FF_ASSERT(matrix.shape == (kernels::CsrShape{masks_.size(), masks_.size(), {components_, components_}}));
  FF_ASSERT(right_sides.size() == matrix.shape.rows() * count);
  FF_ASSERT(values.size() == 0 || values.size() == right_sides.size());
  for_each(stream, masks_.size(), assembly::EliminateFixed{masks(), matrix.view(), values, right_sides, count});
}

void Constraints::impose(Stream& stream, Span<const double> values, Span<double> x, int count) const {
  FF_ASSERT(x.size() == masks_.size() * components_ * count && (values.size() == 0 || values.size() == x.size()));
  for_each(stream, masks_.size(), assembly::ImposeValues{masks(), components_, values, x, count});
}

}  // namespace fieldfare::fem
