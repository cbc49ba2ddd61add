#include "fieldfare/fem/studies/cost.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "fieldfare/base/units.hpp"
#include "fieldfare/fem/space/space.hpp"

namespace fieldfare::fem {

Index forecast_peak_bytes(const Problem& problem, const Workload& workload) {
  const int order = problem.model.study.order;
  return 30 * count_blocks(problem.topology, order) * workload.components * workload.components;
}

double forecast_seconds(const Problem& problem, const Workload& workload) {
  const Device& device = problem.stream.device();
  // Per number of the matrix, and in the time of one core. A card has the bandwidth of about a hundred.
  constexpr double to_set_up = 40e-9, to_solve = 40e-9, to_find_a_mode = 200e-9;
  const double cores = device.is_gpu() ? 100 : std::pow(device.threads(), 0.8);
  const auto numbers = static_cast<double>(count_blocks(problem.topology, problem.model.study.order) *
                                           workload.components * workload.components);
  return numbers * (to_set_up + (workload.finds_modes ? to_find_a_mode : to_solve) * std::pow(workload.vectors, 0.8)) /
         cores;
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

void MemoryBudget::require(const Model& model, Index bytes, std::string_view how_much) const {
  if (bytes <= bytes_) return;
  throw MemoryError(model.mesh.origin,
                    std::format("this study needs {} {} of memory, but the {} has {} for it.\nUse a coarser mesh{}.",
                                how_much, describe_bytes(static_cast<double>(bytes)), device_.is_gpu() ? "GPU" : "CPU",
                                describe_bytes(static_cast<double>(bytes_)),
                                model.study.order > 1 ? ", or a lower study.order" : ""));
}

}  // namespace fieldfare::fem
