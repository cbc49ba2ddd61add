// What a run found. Everything is SI, and a part is present when it applies.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fieldfare/base/error.hpp"
#include "fieldfare/base/types.hpp"
#include "fieldfare/post/field_map.hpp"
#include "fieldfare/post/network_results.hpp"
#include "fieldfare/post/radiation_results.hpp"
#include "fieldfare/post/static_results.hpp"

namespace fieldfare {

struct RunSummary {
  std::string method;
  std::string device;  ///< "cpu" or "gpu"
  std::string device_name;
  int threads = 1;
  Precision precision = Precision::float32;
  bool converged = false;
  /// In the measure of the tolerance. With waves, what stopping at this step leaves; else that of the mesh or grid.
  std::optional<double> error_estimate;
  Index peak_bytes = 0;
  double setup_seconds = 0;
  double solve_seconds = 0;
  double total_seconds = 0;
};

struct GridSummary {
  std::array<std::vector<double>, 3> lines;  ///< Absorber included.
  Index cells = 0;                           ///< The product of the line counts.
  Index steps = 0;                           ///< Over all excitations.
  double timestep = 0;
  std::string schedule;
  double cells_per_second = 0;
  int iterations = 0;  ///< In electrostatics, which has these and no steps.
};

struct Mode {
  double frequency = 0;
  std::optional<double> q;  ///< Absent without loss.
  std::optional<Vec3>
      effective_mass;  ///< Of a vibration: the mass that it moves when the supports shake along each axis.
};

/// One quantity in time and, where frequencies were asked for, its Fourier transform.
struct Channel {
  std::string name;  ///< "voltage", "current", "Ex", ...
  double first_time = 0;
  double interval = 0;
  std::vector<double> samples;
  std::vector<Complex> spectrum;  ///< The integral of x(t) exp(-j 2 pi f t) dt, at the trace's frequencies.
};

/// What one monitor, probe or port recorded.
struct Trace {
  std::string name;
  std::vector<Channel> channels;
  std::vector<double> frequencies;
  Int3 first_node{};  ///< Where it came to lie on the grid.
  Int3 last_node{};
  std::string excitation;  ///< The port that was driven, in a study that drives several in turn.
};

struct Results {
  RunSummary run;
  std::optional<GridSummary> grid;
  std::optional<SParameters> s_parameters;
  std::optional<std::vector<Mode>> modes;
  std::vector<Trace> traces;  ///< The model's field probes first, in their order; then monitors and ports.
  std::vector<Warning> warnings;
  std::optional<SParameters> z_parameters;
  std::optional<SParameters> mixed_mode;
  std::vector<PortMode> port_modes;
  std::vector<Tdr> tdrs;
  std::vector<FarField> far_fields;
  std::vector<Flux> fluxes;
  std::vector<FieldMap> field_maps;
  std::vector<std::pair<std::string, double>> outputs;
  std::optional<MeshSummary> mesh;
  std::optional<TerminalMatrix> capacitance;
  std::vector<RegionEnergy> energies;
  std::vector<HeatFlow> heat_flows;  ///< One for each boundary, in the model's order.
  std::vector<RegionTemperature> temperatures;
  std::optional<double> strain_energy;
  std::vector<Reaction> reactions;  ///< One for each fixed boundary, in the model's order.
  std::vector<RegionExtremes> extremes;
  std::optional<double> mass;
  std::vector<PointValues> points;  ///< One for each point monitor of a study without waves.
  /// Such a study gives all its fields if the model has a field monitor. The writer cuts them to the monitor's box.
  std::optional<MeshFields> mesh_fields;
  std::optional<GridFields> grid_fields;
};

}  // namespace fieldfare
