// Which edges the conductors of a scene short.
#pragma once

#include <functional>

#include "fieldfare/fdtd/discretise/bodies.hpp"

namespace fieldfare::fdtd {

/// A bit for each component of a node that is held at zero.
using MetalMask = std::uint8_t;

constexpr MetalMask metal_bit(int component) { return static_cast<MetalMask>(1 << component); }

/// A conductor that leaves no edge is an InputError or a warning, as the model's conventions say.
NodeMap<MetalMask> mark_metal(const Model& model, const YeeGrid& grid, const Scene& scene, int threads,
                              std::vector<Warning>& warnings);

/// For each electric edge that `mark_metal` shorts, 1 + the number of the last body that shorts it. Else 0.
NodeMap<std::array<std::uint32_t, 3>> conductor_of_edges(const Model& model, const YeeGrid& grid, const Scene& scene,
                                                         int threads);

/// The electric and magnetic edges at whose midpoints the last body, of any material, is a wanted one.
NodeMap<MetalMask> edges_of(const Model& model, const YeeGrid& grid, const Scene& scene,
                            const std::function<bool(const Body&)>& wanted, int threads);

}  // namespace fieldfare::fdtd
