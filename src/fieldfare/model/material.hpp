// What shapes, walls and lumped elements are made of.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fieldfare/base/error.hpp"
#include "fieldfare/model/gap.hpp"

namespace fieldfare {

/// Adds strength / (1 + j w relaxation_time) to a relative permittivity.
struct DebyePole {
  Vec3 strength{};
  Vec3 relaxation_time{};
};

/// Adds fp^2 / (f0^2 - f^2 + j f damping) to a relative constant. All are in Hz. An f0 of zero is a Drude term.
struct LorentzPole {
  Vec3 plasma_frequency{};
  Vec3 resonance_frequency{};
  Vec3 damping{};
};

/// Whether the field inside a conductor is solved for, or stood in for by a surface impedance.
enum class ConductorModel { automatic, surface, volume };

/// Factors on a material's constants that vary with position, for each axis. An empty one is 1.
struct MaterialWeights {
  using Weight = std::array<std::function<double(const Vec3& point)>, 3>;
  Weight permittivity, permeability, conductivity, magnetic_conductivity;
};

struct Material {
  Vec3 permittivity{1, 1, 1};    ///< Relative. With poles, that at infinite frequency.
  Vec3 permeability{1, 1, 1};    ///< Relative.
  Vec3 conductivity{};           ///< S/m
  Vec3 magnetic_conductivity{};  ///< ohm/m
  double loss_tangent = 0;
  bool perfect_conductor = false;
  Origin origin;
  std::optional<double> reference_frequency;  ///< Where `permittivity` and `loss_tangent` hold; else across the band.
  std::vector<DebyePole> debye;
  std::vector<LorentzPole> lorentz;
  std::vector<LorentzPole> magnetic_lorentz;
  ConductorModel conductor_model = ConductorModel::automatic;
  std::optional<MaterialWeights> weights;
  // A valid model has those that its study needs, for each material that it uses.
  std::optional<Vec3> thermal_conductivity;  ///< W/(m K)
  std::optional<double> young;               ///< Pa
  std::optional<double> poisson;
  std::optional<double> density;  ///< kg/m3
};

/// `metal` is a conductor with loss. A `periodic` wall needs another opposite.
enum class WallKind { open, pec, pmc, mur, periodic, metal };

struct Wall {
  WallKind kind = WallKind::open;
  int absorber_cells = 8;                ///< Of an open wall.
  std::optional<double> phase_velocity;  ///< Of a Mur wall; that of the material at the wall if absent.
  std::string material;                  ///< Of a metal wall.
};

enum class Topology { parallel, series };

/// A resistor, an inductor and a capacitor, spread over a box. Those that are absent are left out of the circuit.
struct Element {
  std::string name;
  Box box;
  Direction direction;
  std::optional<double> resistance;
  std::optional<double> capacitance;
  bool end_caps = true;  ///< Metal across both end faces.
  Origin origin;
  std::optional<double> inductance;
  Topology topology = Topology::parallel;
  std::vector<Gap> parts;  ///< If any, it is shared equally among them in parallel, and `box` only bounds them.
};

/// A flat box inside the domain that absorbs what meets it squarely from the side to which `facing` points.
struct AbsorbingSheet {
  std::string name;
  Box box;
  Direction facing;
  std::optional<double> phase_velocity;  ///< That of the material in front of it if absent.
  Origin origin;
};

}  // namespace fieldfare
