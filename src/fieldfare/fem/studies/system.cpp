#include "fieldfare/fem/studies/system.hpp"

#include <algorithm>
#include <utility>

#include "fieldfare/fem/space/prolongation.hpp"
#include "fieldfare/fem/studies/measures.hpp"
#include "fieldfare/solvers/krylov.hpp"

namespace fieldfare::fem {
namespace {

Constraints constraints_of(Stream& stream, const Space& space, const std::vector<Hold>& holds, int components) {
  Constraints constraints(stream, space.node_count(), components);
  for (const Hold& hold : holds) constraints.fix(stream, nodes_of(stream, space, hold.where).view(), hold.components);
  return constraints;
}

Buffer<double> rigid_motions_of(Stream& stream, const Space& linear) {
  const Buffer<Vec3> points = node_positions(stream, linear);
  return solvers::rigid_body_modes(stream, {points.data()->data(), 3 * points.size()});
}

template <class Medium>
solvers::MultigridHints hints_for(Stream& stream, const Space& space, const Form<Medium>& form,
                                  const std::vector<Hold>& holds) {
  constexpr int components = Medium::components(3);
  solvers::MultigridHints hints;
  std::optional<Space> lowest;
  for (int order = space.order() - 1; order >= 1; --order) {
    Space lower(stream, space.topology(), order);
    kernels::CsrMatrix<double> matrix = assemble(stream, lower, form);
    constraints_of(stream, lower, holds, components).eliminate(stream, matrix);
    hints.lower_orders.push_back({prolongation(stream, lower, lowest ? *lowest : space), std::move(matrix)});
    lowest = std::move(lower);
  }
  if (components == 3) hints.near_null = rigid_motions_of(stream, lowest ? *lowest : space);
  return hints;
}

}  // namespace

Buffer<int> nodes_of(Stream& stream, const Space& space, const Entities& entities) {
  Buffer<int> nodes;
  for (int dimension = 0; dimension <= 3; ++dimension) {
    if (entities[dimension].empty()) continue;
    Buffer<int> more = nodes_on(stream, space, dimension, Buffer<int>(stream, entities[dimension]).view());
    if (nodes.size() > 0) {
      std::vector<int> all = to_host(nodes);
      merge_into(all, to_host(more));
      more = Buffer<int>(stream, all);
    }
    nodes = std::move(more);
  }
  return nodes;
}

HeldNodes::HeldNodes(Stream& stream, const Space& space, const std::vector<Hold>& holds, int components)
    : stream_(stream), components_(components), holders_(stream, Index{space.node_count()} * components) {
  for (const Hold& hold : holds) {
    masks_.push_back(hold.components);
    const Buffer<int>& nodes = nodes_.emplace_back(nodes_of(stream, space, hold.where));
    for (int c = 0; c < components; ++c) {
      if ((hold.components >> c & 1) != 0)
        for_each(stream, nodes.size(), AddAt{nodes.view(), 1, holders_.view(), components, c});
    }
  }
}

Buffer<double> HeldNodes::prescribed(const std::vector<double>& values) const {
  FF_ASSERT(components_ == 1 && values.size() == nodes_.size());
  Buffer<double> at_nodes(stream_, holders_.size());
  for (std::size_t hold = 0; hold < values.size(); ++hold)
    for_each(stream_, nodes_[hold].size(),
             AddAt{nodes_[hold].view(), values[hold], at_nodes.view(), 1, 0, holders_.view()});
  return at_nodes;
}

std::vector<Vec3> HeldNodes::reactions(Span<const double> product, Span<const double> load) const {
  Buffer<double> sums(stream_, std::ssize(nodes_) * components_, unset);
  for (Index hold = 0; hold < std::ssize(nodes_); ++hold) {
    sum_each(stream_, nodes_[hold].size(),
             SharedReaction{nodes_[hold].view(), product, load, holders_.view(), components_},
             {sums.data() + hold * components_, components_});
  }
  const std::vector<double> found = to_host(sums);
  std::vector<Vec3> reactions(nodes_.size());
  for (std::size_t hold = 0; hold < nodes_.size(); ++hold) {
    for (int c = 0; c < components_; ++c)
      reactions[hold][c] = (masks_[hold] >> c & 1) != 0 ? found[hold * components_ + c] : 0;
  }
  return reactions;
}

template <class Medium>
System::System(Stream& stream, Reporter& reporter, const Space& space, const Form<Medium>& form,
               const std::vector<Hold>& holds, Span<const double> values, Span<double> right_sides, int count)
    : stream_(stream), reporter_(reporter), constraints_(constraints_of(stream, space, holds, Medium::components(3))) {
  solvers::MultigridHints hints = hints_for(stream, space, form, holds);
  kernels::CsrMatrix<double> matrix = assemble(stream, space, form);
  if (values.size() > 0) {
    Buffer<double> product(stream, values.size(), unset);
    kernels::multiply<double>(stream, matrix, values, product.view(), count);
    value_products_ = inner_products(stream, values, count, product.view(), count);
  }
  constraints_.eliminate(stream, matrix, values, right_sides, count);
  reporter.begin(Reporter::Stage::preconditioning);
  preconditioner_.emplace(stream, matrix, std::move(hints));
  matrix_ = kernels::Mcto<double>(stream, std::move(matrix));
}

template System::System(Stream&, Reporter&, const Space&, const Form<Diffusion>&, const std::vector<Hold>&,
                        Span<const double>, Span<double>, int);
template System::System(Stream&, Reporter&, const Space&, const Form<Elasticity>&, const std::vector<Hold>&,
                        Span<const double>, Span<double>, int);

void System::solve(Span<const double> b, Span<double> x, double tolerance, Start start) const {
  // Most solves take twenty. Thin parts and rubber take hundreds, but get there.
  const solvers::KrylovOptions options{.tolerance = tolerance,
                                       .max_iterations = 5000,
                                       .has_guess = start == Start::from_x,
                                       .progress = reporter_.iterating(tolerance)};
  const solvers::KrylovReport report =
      solvers::conjugate_gradients<double>(stream_, *this, *preconditioner_, b, x, options);
  reporter_.conclude("the method of conjugate gradients", report.outcome, report.iterations, report.residual);
}

}  // namespace fieldfare::fem
