// Which edges the conductors of a scene short.
#pragma once

#include "fieldfare/fdtd/discretise/bodies.hpp"

namespace fieldfare::fdtd {

/// A bit for each component of a node that is held at zero.
using MetalMask = std::uint8_t;

constexpr MetalMask metal_bit(int component) { return static_cast<MetalMask>(1 << component); }

/// A conductor that leaves no edge is an InputError or a warning, as the model's conventions say.
NodeMap<MetalMask> mark_metal(const Model& model, const YeeGrid& grid, const Scene& scene, int threads,
                              std::vector<Warning>& warnings);

}  // namespace fieldfare::fdtd
