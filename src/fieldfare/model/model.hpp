// What the user asked for, as plain values. Everything is SI: readers convert lengths to metres.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "fieldfare/base/error.hpp"
#include "fieldfare/base/types.hpp"
#include "fieldfare/model/boundaries.hpp"
#include "fieldfare/model/material.hpp"
#include "fieldfare/model/monitors.hpp"
#include "fieldfare/model/ports.hpp"
#include "fieldfare/model/shape.hpp"
#include "fieldfare/model/time_domain.hpp"

namespace fieldfare {

enum class StudyKind { s_parameters, transient, resonances, scattering, electrostatics, heat, elasticity, vibration };
enum class Method { automatic, fdtd, fem, grid };

/// Whether the study solves Maxwell's equations in full.
constexpr bool has_waves(StudyKind kind) { return kind < StudyKind::electrostatics; }

inline constexpr int default_vibration_modes = 6;

struct Study {
  StudyKind kind = StudyKind::s_parameters;
  Method method = Method::automatic;
  std::vector<double> frequencies;  ///< Rising. The first and last bound the band that is excited.
  std::optional<int> count;         ///< Of modes; if absent, all in the band, or `default_vibration_modes`.
  std::optional<Index> steps;       ///< With it, the run stops only by its own limits.
  /// Of the result: absolute for S-parameters, else relative. Without waves, a larger estimated error is a warning.
  double tolerance = 1e-3;
  Origin origin;
  int order = 2;                           ///< Of the finite elements.
  std::optional<double> solver_tolerance;  ///< Of the relative residual; the engine's choice if absent.
  Vec3 gravity{};                          ///< m/s2
};

struct Domain {
  std::optional<Box> box;                    ///< Absorbers lie outside it.
  std::optional<double> padding;             ///< Around the shapes at open walls, when there is no box.
  std::string background = "vacuum";         ///< Vacuum takes no part in heat, elasticity or vibration.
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

/// A figure that is worked out from the results, such as `db(s(1, 1, 2.45e9))`.
struct Output {
  std::string name;
  std::string expression;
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
  std::vector<Pair> pairs;
  std::vector<Element> elements;
  std::vector<AbsorbingSheet> absorbing_sheets;
  std::vector<Dipole> dipoles;
  std::vector<PlaneWave> plane_waves;
  std::vector<PointMonitor> monitors;
  std::vector<FieldMonitor> field_monitors;
  std::vector<FluxMonitor> flux_monitors;
  std::vector<FarFieldMonitor> far_fields;
  std::vector<TdrMonitor> tdr_monitors;
  std::vector<Output> outputs;
  TimeDomain time_domain;
  std::vector<Warning> warnings;  ///< From the reader; they are passed on to the results.
  MeshRequest mesh;
  std::vector<MeshRegion> regions;
  std::vector<Boundary> boundaries;
  std::vector<HeatSource> heat_sources;
};

/// Of all lumped ports, and then of all elements.
std::vector<Gap> lumped_gaps(const Model& model);

/// Makes each part of an element one of its own, with its share of the admittance.
void split_elements(Model& model);

}  // namespace fieldfare
