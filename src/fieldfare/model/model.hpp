// What the user asked for, as plain values. Everything is SI: readers convert lengths to metres.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "fieldfare/base/error.hpp"
#include "fieldfare/base/types.hpp"
#include "fieldfare/model/geometry.hpp"
#include "fieldfare/model/time_domain.hpp"

namespace fieldfare {

enum class StudyKind { s_parameters, transient, resonances };
enum class Method { automatic, fdtd };

struct Study {
  StudyKind kind = StudyKind::s_parameters;
  Method method = Method::automatic;
  std::vector<double> frequencies;  ///< Rising. The first and last bound the band that is excited.
  std::optional<int> count;         ///< Of modes; all in the band if absent.
  std::optional<Index> steps;       ///< With it, the run stops only by its own limits.
  double tolerance = 1e-3;          ///< Of the result: absolute for S-parameters, else relative.
  Origin origin;
};

struct Material {
  Vec3 permittivity{1, 1, 1};    ///< Relative.
  Vec3 permeability{1, 1, 1};    ///< Relative.
  Vec3 conductivity{};           ///< S/m
  Vec3 magnetic_conductivity{};  ///< ohm/m
  double loss_tangent = 0;
  bool perfect_conductor = false;
  Origin origin;
};

/// Of two overlapping shapes the later wins. `Conventions` says how sheets fare.
struct Shape {
  std::string name;
  std::string material;
  Geometry geometry;
  Origin origin;
};

enum class WallKind { open, pec, pmc, mur };

struct Wall {
  WallKind kind = WallKind::open;
  int absorber_cells = 8;                ///< Of an open wall.
  std::optional<double> phase_velocity;  ///< Of a Mur wall; that of the material at the wall if absent.
};

struct Domain {
  std::optional<Box> box;         ///< Absorbers lie outside it.
  std::optional<double> padding;  ///< Around the shapes at open walls, when there is no box.
  std::string background = "vacuum";
  std::array<std::array<Wall, 2>, 3> walls;  ///< [axis][lower, upper]
  Origin origin;
};

struct GridRequest {
  double cells_per_wavelength = 20;
  std::optional<double> max_cell;
  std::optional<double> min_cell;
  double growth = 1.3;                         ///< Largest ratio of neighbouring cells.
  std::array<std::vector<double>, 3> include;  ///< Extra lines.
  std::array<std::vector<double>, 3> lines;    ///< All lines of an axis, rising; empty leaves the axis to us.
  Origin origin;
};

/// Along an axis, either way.
struct Direction {
  int axis = 2;
  int sign = 1;
};

/// A lumped port. `direction` runs from the reference conductor to the signal conductor.
struct Port {
  std::string name;
  Box box;
  Direction direction;
  double impedance = 50;
  bool excite = true;
  Origin origin;
};

/// A resistor and a capacitor in parallel, spread over a box.
struct Element {
  std::string name;
  Box box;
  Direction direction;
  std::optional<double> resistance;
  std::optional<double> capacitance;
  bool end_caps = true;  ///< Metal across both end faces.
  Origin origin;
};

/// A short current element. It carries the study's pulse, with a peak moment of 1 A m.
struct Dipole {
  std::string name;
  Vec3 at{};
  Vec3 direction{0, 0, 1};
  Origin origin;
};

/// Records E and H at a point, interpolated from the grid.
struct PointMonitor {
  std::string name;
  Vec3 at{};
  std::vector<double> frequencies;
  Origin origin;
};

struct Model {
  int format = 1;
  std::string title;
  std::string length_unit = "m";  ///< The unit that messages and saved models use.
  double metres_per_unit = 1;
  std::map<std::string, double> parameters;  ///< For the record: their values are already in the other members.
  Study study;
  std::map<std::string, Material> materials{{"vacuum", {}}, {"pec", {.perfect_conductor = true}}};
  std::vector<Shape> shapes;
  Domain domain;
  GridRequest grid;
  std::vector<Port> ports;
  std::vector<Element> elements;
  std::vector<Dipole> dipoles;
  std::vector<PointMonitor> monitors;
  TimeDomain time_domain;
  std::vector<Warning> warnings;  ///< From the reader; they are passed on to the results.
};

}  // namespace fieldfare
