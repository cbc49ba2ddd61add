#include "fieldfare/fem/studies/cost.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/units.hpp"
#include "fieldfare/fem/assembly/assembly.hpp"
#include "fieldfare/solvers/eigen/lobpcg.hpp"

namespace fieldfare::fem {
namespace {

/// The bytes of the forms that the matrix of one order takes.
struct MatrixBytes {
  MatrixBytes(const mesh::Topology& topology, int order, int components)
      : blocks(static_cast<double>(count_blocks(topology, order))), block(components * components) {}

  [[nodiscard]] double values() const { return 8 * blocks * block; }
  [[nodiscard]] double rows() const { return 4 * blocks + values(); }
  [[nodiscard]] double packed(int number_bytes) const { return 1.05 * blocks * (2.5 + number_bytes * block); }

  double blocks;
  int block;
};

/// Of the cells' own fluxes and the recovered ones, with their space.
double recovery_bytes(const mesh::Topology& topology, int order, int components) {
  const double flux = components == 1 ? 24 : 48;
  return (flux + 12) * topology.cell_count() * mesh::nodes_of_order(order) +
         (flux + 12) * static_cast<double>(count_nodes(topology, order));
}

}  // namespace

Index forecast_peak_bytes(const Problem& problem, const Workload& workload) {
  const mesh::Topology& topology = problem.topology;
  const int order = problem.model.study.order, components = workload.components;
  const Index unknowns = count_nodes(topology, order) * components;
  const double vector = 8.0 * static_cast<double>(unknowns), vectors = vector * workload.vectors;
  const MatrixBytes fine(topology, order, components), linear(topology, 1, components);

  // The algebraic levels hold about as much as the matrix of order 1, and take several times that while they are built.
  double multigrid = linear.packed(4);
  for (int level = 1; level <= order; ++level) multigrid += MatrixBytes(topology, level, components).packed(4);
  const double coarsening = fine.rows() + multigrid + (components == 1 ? 2 : 3) * linear.rows();
  const double system = multigrid + fine.packed(8);
  const double building = std::max(coarsening, fine.values() + system) + (workload.finds_modes ? 0 : 2 * vectors);

  // The method's vectors, and those in single precision that multigrid keeps.
  const double iterating = workload.finds_modes
                               ? MatrixBytes(topology, order, 1).packed(8) +
                                     static_cast<double>(solvers::lobpcg_bytes(unknowns, workload.vectors)) +
                                     2 * vector * solvers::lobpcg_block_size(workload.vectors)
                               : 2 * vectors + 6 * vector * smaller(workload.vectors, 16);
  const bool in_full = !problem.model.field_monitors.empty() || problem.model.study.kind == StudyKind::elasticity;
  const double evaluating =
      2 * vectors +
      recovery_bytes(topology, in_full ? larger(order, topology.order) : larger(order - 1, 1), components);

  const Index curved = topology.order > 1 ? curved_scratch_bytes(unknowns / components) : 0;
  const double most = std::max({building, fine.rows() + static_cast<double>(curved), system + iterating, evaluating});
  return std::max(problem.stream.peak_bytes(), problem.stream.allocated_bytes() + static_cast<Index>(most));
}

double forecast_seconds(const Problem& problem, const Workload& workload) {
  const Device& device = problem.stream.device();
  // For each number of the matrix, on one core. A card has the bandwidth of about a hundred.
  constexpr double to_set_up = 50e-9, to_solve = 40e-9, to_find_a_mode = 60e-9;
  const double cores = device.is_gpu() ? 100 : std::pow(device.threads(), 0.8);
  const MatrixBytes matrix(problem.topology, problem.model.study.order, workload.components);
  const double iterating = (workload.finds_modes ? to_find_a_mode : to_solve) * std::pow(workload.vectors, 0.8);
  return matrix.blocks * matrix.block * (to_set_up + iterating) / cores;
}

MemoryBudget::MemoryBudget(const Device& device, std::optional<Index> limit)
    : device_(device), bytes_(device.free_bytes()) {
  if (limit) bytes_ = std::min(bytes_, *limit);
}

void MemoryBudget::check(const Model& model, const mesh::Mesh& mesh) const {
  constexpr Index bytes_a_cell = 250;
  require(model, bytes_a_cell * mesh.cells.size(), "more than");
}

void MemoryBudget::check(const Problem& problem, const Workload& workload) const {
  require(problem.model, forecast_peak_bytes(problem, workload), "about");
}

void MemoryBudget::check_room_for(const Problem& problem, Index bytes) const {
  require(problem.model, problem.stream.allocated_bytes() + bytes, "about");
}

void MemoryBudget::require(const Model& model, Index bytes, std::string_view how_much) const {
  if (bytes <= bytes_) return;
  throw MemoryError(model.mesh.origin,
                    std::format("this study needs {} {} of memory, but the {} has {} for it.\nUse a coarser mesh{}.",
                                how_much, describe_bytes(static_cast<double>(bytes)), device_.is_gpu() ? "GPU" : "CPU",
                                describe_bytes(static_cast<double>(bytes_)),
                                model.study.order > 1 ? ", or a lower study.order" : ""));
}

}  // namespace fieldfare::fem
