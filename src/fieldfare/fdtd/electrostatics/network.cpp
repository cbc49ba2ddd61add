#include "fieldfare/fdtd/electrostatics/network.hpp"

#include <cmath>
#include <format>
#include <ranges>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/device/reduce.hpp"
#include "fieldfare/fdtd/electrostatics/kernels.hpp"

namespace fieldfare::fdtd::statics {
namespace {

/// The empty domain. An open wall lets so little flux through that it is nearer to none than to a conductor.
kernels::PoissonGrid empty_grid(const Scene& scene, const Cells& cells, double unit) {
  kernels::PoissonGrid grid;
  for (int axis = 0; axis < 3; ++axis) {
    const auto wall = [&](int side) {
      return scene.walls[axis][side] == WallKind::pec ? kernels::Wall::dirichlet : kernels::Wall::neumann;
    };
    grid[axis] = {cells.widths[axis], {wall(0), wall(1)}};
    for (double& width : grid[axis].widths) width /= unit;
  }
  return grid;
}

}  // namespace

Network::Network(Stream& stream, const Links& links)
    : stream_(stream),
      scene_(links.scene()),
      cells_(links.cells()),
      unit_(cells_.size),
      density_(stream, cells_.total(), unset),
      total_charge_(stream, 1),
      poisson_(stream, empty_grid(scene_, cells_, unit_)) {
  gather(links);
  std::vector<float> to_conductors(cells_.total());
  for (const Contact& contact : contacts_) {
    if (contact.other >= 0) to_conductors[contact.other] += static_cast<float>(contact.capacitance);
  }
  to_conductors_ = {stream, to_conductors};
  weigh_cells(links, to_conductors);
}

void Network::gather(const Links& links) {
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<float> to_next(cells_.total());
    std::vector<std::vector<Contact>> contacts(links.planes(axis));
#pragma omp parallel for num_threads(stream_.device().threads())
    for (int plane = 0; plane < links.planes(axis); ++plane) {
      std::vector<Link> line;
      for (int row = 0; row < links.rows(axis); ++row) {
        links.find(axis, plane, row, line);
        for (const Link& link : line) {
          const auto capacitance = static_cast<float>(link.capacitance() / unit_);
          if (link.low >= 0 && link.high >= 0) to_next[link.low] = capacitance;
          if (link.low < 0) contacts[plane].push_back({conductor_at(link.low), link.high, capacitance});
          if (link.high < 0) contacts[plane].push_back({conductor_at(link.high), link.low, capacitance});
        }
      }
    }
    to_next_[axis] = {stream_, to_next};
    contacts_.append_range(contacts | std::views::join);
  }
}

/// The Poisson solver knows nothing of conductors. Weights hide the cells in them, and scale down those whose short
/// links to them would give the preconditioned matrix large eigenvalues.
void Network::weigh_cells(const Links& links, const std::vector<float>& to_conductors) {
  std::vector<float> weights(cells_.total()), volumes(cells_.total());
  Index cell = 0;
  for (const auto [dz, dy, dx] : std::views::cartesian_product(cells_.widths[2], cells_.widths[1], cells_.widths[0])) {
    const double volume = dx * dy * dz / (unit_ * unit_ * unit_);
    volumes[cell] = static_cast<float>(volume);
    weights[cell] = links.station(cell) < 0 ? 0 : 1;
    if (to_conductors[cell] > 0) {
      const double diagonal = 2 * volume * unit_ * unit_ * (1 / (dx * dx) + 1 / (dy * dy) + 1 / (dz * dz));
      weights[cell] = static_cast<float>(std::sqrt(std::min(1.0, diagonal / (3 * to_conductors[cell]))));
    }
    ++cell;
  }
  weights_ = {stream_, weights};
  volumes_ = {stream_, volumes};
}

void Network::precondition(Span<const double> charge, Span<double> potential) {
  const Index size = charge.size();
  sum_each(stream_, size, DensityOfCharge{weights_.view(), volumes_.view(), charge, density_.view()},
           total_charge_.view());
  poisson_.apply_inverse(stream_, density_.view(), density_.view());
  // About the potential of a unit charge on a sphere as large as the domain.
  const double level = poisson_.is_singular() ? 1 / (2 * pi * std::cbrt(static_cast<double>(size))) : 0;
  for_each(stream_, size, WeighPotential{weights_.view(), density_.view(), total_charge_.view(), level, potential});
}

Excitation Network::excite(int terminal, const solvers::KrylovOptions& options) {
  const Index size = cells_.total();
  std::vector<double> load(size);
  for (const Contact& contact : contacts_) {
    if (contact.conductor == terminal && contact.other >= 0) load[contact.other] += contact.capacitance;
  }
  const solvers::FunctionOperator<double> matrix(size, [&](Stream&, Span<const double> x, Span<double> y, int) {
    for_each(stream_, size,
             ChargeOfPotential{{to_next_[0].view(), to_next_[1].view(), to_next_[2].view()},
                               to_conductors_.view(),
                               {1, cells_.stride(1), cells_.stride(2)},
                               x,
                               y});
  });
  const solvers::FunctionOperator<double> preconditioner(
      size, [&](Stream&, Span<const double> x, Span<double> y, int) { precondition(x, y); });
  const Buffer<double> right_side(stream_, load);
  Buffer<double> potential(stream_, size, unset);
  const solvers::KrylovReport report =
      solvers::conjugate_gradients(stream_, matrix, preconditioner, right_side.view(), potential.view(), options);
  if (!report.succeeded()) {
    throw SolveError(std::format("the solver {} for the terminal \"{}\", with a residual of {:.1e}.",
                                 describe(report.outcome), scene_.terminals[terminal], report.residual));
  }

  Excitation found{to_host(potential), std::vector<double>(scene_.terminals.size()), report.iterations};
  for (const auto& [conductor, other, capacitance] : contacts_) {
    if (conductor == scene_.ground()) continue;
    const double beyond = other >= 0 ? found.potential[other] : double(conductor_at(other) == terminal);
    found.charges[conductor] += vacuum_permittivity * unit_ * capacitance * (double(conductor == terminal) - beyond);
  }
  return found;
}

}  // namespace fieldfare::fdtd::statics
