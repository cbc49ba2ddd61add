// The update is stable while dt < 2 / (highest angular frequency of the grid). Lowering a material constant or taking
// metal away can only raise that frequency. So we give each plane its least constants, which makes the grid a layered
// medium. Its waves part into TE and TM, each a chain of masses and springs across the layers.
//
// That bound is exact for layers, and far too careful where a few edges are light. There the fastest cell gives a
// better one, so the step follows from the better of the two.
#include "fieldfare/fdtd/discretise/timestep.hpp"

#include <cmath>
#include <format>

#include "fieldfare/base/constants.hpp"

namespace fieldfare::fdtd {
namespace {

template <class Constants>
void lower(Least& least, const Constants& other) {
  for (int axis = 0; axis < 3; ++axis) {
    least.permittivity[axis] = std::min(least.permittivity[axis], other.permittivity[axis]);
    least.permeability[axis] = std::min(least.permeability[axis], other.permeability[axis]);
  }
}

/// Mass i is tied to the ground by grounds[i], and to its neighbours or the ends by links[i] and links[i + 1].
struct Ladder {
  std::vector<double> masses;
  std::vector<double> grounds;
  std::vector<double> links;

  /// Whether value * M - K is positive definite.
  [[nodiscard]] bool is_above_spectrum(double value) const {
    double pivot = 0;
    for (std::size_t i = 0; i < masses.size(); ++i) {
      pivot = value * masses[i] - grounds[i] - links[i] - links[i + 1] - (i > 0 ? links[i] * links[i] / pivot : 0);
      if (pivot <= 0) return false;
    }
    return true;
  }

  [[nodiscard]] double largest_eigenvalue() const {
    double high = 0;
    for (std::size_t i = 0; i < masses.size(); ++i) {
      high = std::max(high, (grounds[i] + 2 * (links[i] + links[i + 1])) / masses[i]);
    }
    double low = 0;
    for (int halving = 0; halving < 50; ++halving) {
      const double value = (low + high) / 2;
      (is_above_spectrum(value) ? high : low) = value;
    }
    return high;
  }
};

/// The largest (omega / c)^2 of waves across the layers whose wavenumber along them has the given square.
double layered_spectrum(const YeeAxis& lines, int axis, const std::vector<Least>& layers, double wavenumber_squared) {
  const auto tangential = [&](const Vec3& value) {
    return std::min(value[next_axis(axis)], value[next_axis(axis, 2)]);
  };
  Ladder te{.links = {0}};
  Ladder tm;
  for (int i = 0; i < lines.nodes(); ++i) {
    const bool has_cell = i + 1 < lines.nodes();
    const double dual = ((i > 0 ? lines.cell(i - 1) : 0) + (has_cell ? lines.cell(i) : 0)) / 2;
    const double capacitance = tangential(layers[i].permittivity) * dual;
    const double inductance = tangential(layers[i].permeability) * lines.cell(i);
    te.masses.push_back(capacitance);
    te.grounds.push_back(wavenumber_squared * dual / layers[i].permeability[axis]);
    te.links.push_back(has_cell ? 1 / inductance : 0);
    tm.links.push_back(1 / capacitance);
    if (!has_cell) break;
    tm.masses.push_back(inductance);
    tm.grounds.push_back(wavenumber_squared * lines.cell(i) / layers[i].permittivity[axis]);
  }
  return std::max(te.largest_eigenvalue(), tm.largest_eigenvalue());
}

/// An absorbing sheet cuts the grid in two.
bool is_whole(const Model& model) { return model.absorbing_sheets.empty(); }

double step_for(double spectrum) { return 2 / (speed_of_light * std::sqrt(spectrum)); }

}  // namespace

PlaneMinima plane_minima(const NodeMap<Substance>& substances) {
  PlaneMinima minima;
  for (int axis = 0; axis < 3; ++axis) minima[axis].resize(substances.shape[axis]);
  std::vector<Least> of_rows;
  // A run need not be visited again within a range that its substance has had.
  std::vector<std::pair<int, int>> visited(substances.values.items().size());
  for (const Row& row : substances.rows.items()) {
    Least& of_row = of_rows.emplace_back();
    int begin = 0;
    for (const Run& run : row) {
      const Substance& substance = substances.values[run.medium];
      lower(of_row, substance);
      auto& [from, to] = visited[run.medium];
      if (begin < from || run.end > to) {
        for (int i = begin; i < run.end; ++i) lower(minima[0][i], substance);
        const bool joins = begin <= to && run.end >= from;
        from = joins ? std::min(from, begin) : begin;
        to = joins ? std::max(to, run.end) : run.end;
      }
      begin = run.end;
    }
  }
  for (int k = 0; k < substances.shape[2]; ++k) {
    for (int j = 0; j < substances.shape[1]; ++j) {
      lower(minima[1][j], of_rows[substances.row_number(j, k)]);
      lower(minima[2][k], of_rows[substances.row_number(j, k)]);
    }
  }
  return minima;
}

double stability_limit(const YeeGrid& grid, const PlaneMinima& minima) {
  Vec3 in_vacuum{};
  for (int axis = 0; axis < 3; ++axis) {
    in_vacuum[axis] =
        layered_spectrum(grid[axis], axis, std::vector(grid[axis].nodes(), Least{{1, 1, 1}, {1, 1, 1}}), 0);
  }
  double limit = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double along_layers = in_vacuum[next_axis(axis)] + in_vacuum[next_axis(axis, 2)];
    limit = std::max(limit, step_for(layered_spectrum(grid[axis], axis, minima[axis], along_layers)));
  }
  return limit;
}

FastestCell limiting_cell(const Model& model, const YeeGrid& grid, const Filling& filling, int threads) {
  std::optional<NodeMap<MetalMask>> opened;
  for (const Element& element : model.elements) {
    if (!opened) opened = filling.metal;
    opened->edit(grid.nearest(element.box), [&](MetalMask& mask) { mask &= ~metal_bit(element.direction.axis); });
  }
  return find_fastest_cell(grid, filling.substances, opened ? *opened : filling.metal, is_whole(model), threads);
}

double choose_timestep(const Model& model, const YeeGrid& grid, const Filling& filling, const PlaneMinima& minima,
                       int threads, std::vector<Warning>& warnings) {
  constexpr double margin = 0.99;
  const auto limit = [&] {
    const double spectrum = limiting_cell(model, grid, filling, threads).spectrum;
    return spectrum > 0 ? std::max(step_for(spectrum), is_whole(model) ? stability_limit(grid, minima) : 0)
                        : stability_limit(grid, minima);
  };
  const TimeDomain& settings = model.time_domain;
  const TimestepRule rule = settings.conventions.timestep_rule;
  const double own = rule == TimestepRule::courant
                         ? margin * limit()
                         : openems_timestep(grid, filling.substances, settings.conventions, threads);
  double timestep = settings.timestep.value_or(own) * settings.timestep_factor;
  if (timestep > own && timestep > limit()) {
    warnings.push_back({"timestep-too-large", std::format("The model sets a timestep of {:.6g} s, but its grid allows "
                                                          "about {:.6g} s. The run may diverge.",
                                                          timestep, own)});
  }
  if (settings.signal && settings.signal->period) {
    timestep = *settings.signal->period / std::ceil(*settings.signal->period / timestep);
  }
  return timestep;
}

}  // namespace fieldfare::fdtd
