// What the studies without waves find: electrostatics, heat, elasticity and vibration. Temperatures are in kelvin.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fieldfare/base/types.hpp"

namespace fieldfare {

struct MeshSummary {
  Index elements = 0;
  Index unknowns = 0;  ///< Fixed ones included.
  int order = 0;
  std::string solver = "iterative";
  int iterations = 0;
};

/// The Maxwell matrix: the charge on each terminal when one is at 1 V and all others are grounded.
struct TerminalMatrix {
  std::vector<std::string> terminals;  ///< In the model's order.
  std::vector<std::vector<double>> matrix;
};

struct RegionEnergy {
  std::string region;
  std::vector<double> energy;  ///< With each terminal in turn at 1 V.
};

/// The force that a support puts on the body.
struct Reaction {
  std::string boundary;
  Vec3 force{};
};

struct HeatFlow {
  std::string boundary;
  double power = 0;  ///< Into the body.
};

struct RegionTemperature {
  std::string region;
  double max = 0;
  double mean = 0;
  double min = 0;
};

/// The largest value of a quantity, and where it is.
struct Extreme {
  double value = 0;
  Vec3 at{};
};

struct RegionExtremes {
  std::string region;
  Extreme displacement;  ///< Its length.
  Extreme von_mises;
};

/// What a point monitor finds. Only the members of the study are set.
struct PointValues {
  std::string name;
  std::vector<double> potential;     ///< With each terminal in turn at 1 V.
  std::vector<Vec3> electric_field;  ///< Likewise.
  std::optional<double> temperature;
  std::optional<Vec3> heat_flux;
  std::optional<Vec3> displacement;
  std::optional<std::array<Vec3, 3>> stress;
  std::optional<double> von_mises;
  std::vector<Vec3> mode_shapes;  ///< The displacement in each mode.
};

struct FieldArray {
  /// "potential", "electric_field", "temperature", "heat_flux", "displacement", "stress", "von_mises", "error", ...
  std::string quantity;
  std::string excitation;     ///< A terminal's name, or "mode 1"; empty in a study that has one solution.
  int components = 1;         ///< A symmetric tensor has six: xx, yy, zz, xy, yz, xz.
  std::vector<float> values;  ///< [node or cell][component]
};

/// Fields on Lagrange tetrahedra. Cells need not share nodes, so a field may jump between regions.
struct MeshFields {
  int order = 1;  ///< Of the cells: the higher of the geometry's and the solution's.
  std::vector<Vec3> nodes;
  std::vector<int> cells;    ///< The 4, 10 or 20 nodes of one cell after another, as in mesh/tetrahedron.hpp.
  std::vector<int> regions;  ///< A number for each cell.
  std::vector<FieldArray> at_nodes;
  std::vector<FieldArray> in_cells;
};

/// Fields on the nodes of a rectilinear grid, numbered with x fastest and z slowest.
struct GridFields {
  std::array<std::vector<double>, 3> coordinates;
  std::vector<FieldArray> at_nodes;
};

}  // namespace fieldfare
