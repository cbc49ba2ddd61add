// Conductors with loss: which of them the grid takes by their surfaces, and what those surfaces do.
#pragma once

#include <compare>
#include <limits>

#include "fieldfare/fdtd/discretise/causal.hpp"
#include "fieldfare/fdtd/discretise/foster.hpp"
#include "fieldfare/fdtd/discretise/yee_grid.hpp"

namespace fieldfare::fdtd {

/// Whether a body with these snapped bounds is put on the grid as metal, and not averaged like a dielectric.
/// The shape is null for the background.
bool acts_by_surface(const Model& model, const YeeGrid& grid, const Material& material, const Shape* shape,
                     const Box& bounds);

/// What lies under the surface of a conductor.
struct Skin {
  enum class Form {
    slab,  ///< Of depth `size`, with no field at its back.
    rod,   ///< Of radius `size`.
    foil,  ///< Of thickness `size`, so thin that the field comes through.
  };
  double conductivity = 0;
  double permeability = 0;  ///< In H/m.
  Form form = Form::slab;
  double size = std::numeric_limits<double>::infinity();

  auto operator<=>(const Skin&) const = default;
};

/// A foil is a T: an impedance under each face, and between them a conductance and a capacitance in parallel that
/// carry the currents of both. At 0 Hz the conductance is all; as the skin thins, the capacitance parts the faces.
struct FoilCore {
  double conductance = 0;  ///< Of a square.
  double capacitance = 0;
};

FoilCore foil_core(const Skin& skin);

/// In ohms a square. That of a foil is what each face adds to the core.
Foster fit_surface_impedance(const Skin& skin, const LossBand& band, const Study& study);

/// j f times the admittance of a square of foil that has one field on both faces. The fit has no constant.
/// Like openEMS's, it has two poles and follows the resistance alone, so its internal inductance is about 15% low.
Foster fit_sheet_admittance(const Skin& skin, double top_frequency);

}  // namespace fieldfare::fdtd
