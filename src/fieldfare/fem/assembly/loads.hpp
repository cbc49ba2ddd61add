// Right sides. Each function adds to `load`, which has `width` numbers a node. Every span lies on the stream's device.
#pragma once

#include <functional>

#include "fieldfare/fem/space/space.hpp"

namespace fieldfare::fem {

/// A heat source or a body force, with `width` numbers per unit volume for each cell.
void add_cell_load(Stream& stream, const Space& space, Span<const double> densities, int width, Span<double> load);

/// The same from a function of the position and of which number is wanted. It is called on the host, at the nodes, so
/// the load is that of its interpolant.
void add_cell_load(Stream& stream, const Space& space, const std::function<double(const Vec3&, int)>& density,
                   int width, Span<double> load);

/// An inward flux or a traction, with `width` numbers per unit area for each of `faces`.
void add_face_load(Stream& stream, const Space& space, Span<const int> faces, Span<const double> densities, int width,
                   Span<double> load);

/// A pressure for each of `faces`, which pushes into the face's first cell along its true normal. The width is 3.
void add_pressure(Stream& stream, const Space& space, Span<const int> faces, Span<const double> pressures,
                  Span<double> load);

}  // namespace fieldfare::fem
