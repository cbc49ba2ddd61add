#pragma once

#include "fieldfare/fdtd/electrostatics/scene.hpp"

namespace fieldfare::fdtd::statics {

/// Passes each conductor's number on to all the metal that touches it. Throws InputError if two meet, or if some metal
/// is left without one.
void wire_conductors(const Model& model, Scene& scene);

[[noreturn]] void refuse_short(const Model& model, const Scene& scene, int conductor, int other, const Vec3& at);

}  // namespace fieldfare::fdtd::statics
