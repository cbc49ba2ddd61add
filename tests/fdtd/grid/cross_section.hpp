// The static capacitance and inductance of a line along x, on the edges that the engine has made of it.
#pragma once

#include <cmath>
#include <vector>

#include "fieldfare/base/constants.hpp"
#include "fieldfare/fdtd/discretise/discretise.hpp"
#include "fieldfare/fdtd/discretise/filling.hpp"
#include "fieldfare/fdtd/engine.hpp"
#include "fieldfare/model/constitutive.hpp"

namespace fieldfare::fdtd {

struct LineConstants {
  double impedance = 0;
  double permittivity = 0;
};

class CrossSection {
 public:
  explicit CrossSection(const Model& model)
      : resolved_(resolve(model, {})), grid_(resolved_), filling_(discretise(resolved_, 1).filling) {}

  /// `voltage_at(y, z)` is that of the metal at a node. Conducting walls are at 0, and other walls are magnetic.
  template <class VoltageAt>
  [[nodiscard]] LineConstants constants(VoltageAt voltage_at) const {
    const double capacitance = energy(voltage_at, false);
    const double in_vacuum = energy(voltage_at, true);
    return {vacuum_impedance / std::sqrt(capacitance * in_vacuum), capacitance / in_vacuum};
  }

 private:
  struct Link {
    int from = 0;
    int to = 0;
    double weight = 0;
  };

  template <class VoltageAt>
  [[nodiscard]] double energy(VoltageAt voltage_at, bool of_inductance) const {
    const int middle = grid_[0].nodes() / 2;
    const int columns = grid_[1].nodes();
    std::vector<Link> links;
    std::vector<double> voltages;
    std::vector<bool> held;
    NodeBox{{middle, 0, 0}, {middle, columns - 1, grid_[2].nodes() - 1}}.for_each([&](const Int3& node) {
      const bool metal = filling_->is_metal({node, 0});
      const auto grounds = [&](WallSide wall) { return conducts(grid_.kind(wall)); };
      held.push_back(metal || std::ranges::any_of(grid_.walls_under({node, 0}), grounds));
      voltages.push_back(metal ? voltage_at(grid_[1].lines[node[1]], grid_[2].lines[node[2]]) : 0);
      const Substance& substance = filling_->substances.at(node);
      for (const int axis : {1, 2}) {
        if (!grid_.exists({node, axis})) continue;
        const int here = node[2] * columns + node[1];
        const double constant = of_inductance ? 1 / substance.permeability[3 - axis] : substance.permittivity[axis];
        links.push_back({here, here + (axis == 1 ? 1 : columns),
                         constant * grid_[3 - axis].dual(node[3 - axis]) / grid_.length({node, axis})});
      }
    });
    relax(links, held, voltages);
    double sum = 0;
    for (const Link& link : links) sum += link.weight * std::pow(voltages[link.to] - voltages[link.from], 2);
    return sum;
  }

  /// By conjugate gradients, scaled by the diagonal.
  static void relax(const std::vector<Link>& links, const std::vector<bool>& held, std::vector<double>& voltages) {
    const std::size_t count = voltages.size();
    const auto charges = [&](const std::vector<double>& values) {
      std::vector<double> result(count);
      for (const auto& [from, to, weight] : links) {
        const double flow = weight * (values[from] - values[to]);
        result[from] += flow;
        result[to] -= flow;
      }
      return result;
    };
    std::vector<double> scales(count);
    for (const auto& [from, to, weight] : links) scales[from] += weight, scales[to] += weight;
    for (std::size_t i = 0; i < count; ++i) scales[i] = held[i] ? 0 : 1 / scales[i];
    std::vector<double> residual = charges(voltages);
    std::vector<double> way(count);
    for (double last = 1;;) {
      double size = 0;
      for (std::size_t i = 0; i < count; ++i) size += scales[i] * residual[i] * residual[i];
      if (size < 1e-10) return;
      for (std::size_t i = 0; i < count; ++i) way[i] = size / last * way[i] - scales[i] * residual[i];
      const std::vector<double> change = charges(way);
      double curvature = 0;
      for (std::size_t i = 0; i < count; ++i) curvature += way[i] * change[i];
      for (std::size_t i = 0; i < count; ++i) {
        voltages[i] += size / curvature * way[i];
        residual[i] += size / curvature * change[i];
      }
      last = size;
    }
  }

  Model resolved_;
  YeeGrid grid_;
  std::shared_ptr<const Filling> filling_;
};

}  // namespace fieldfare::fdtd
