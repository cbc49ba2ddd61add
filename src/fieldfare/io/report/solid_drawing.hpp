#pragma once

#include "fieldfare/geometry/solids.hpp"
#include "fieldfare/io/report/canvas.hpp"

namespace fieldfare::io::report {

/// Its shadow along the canvas's normal, thin enough that what lies behind shows through.
void draw_shadow(Canvas& canvas, const Solid& solid, std::string_view colour, double opacity);

/// Its cut by the plane at `level` on that normal. It covers what was drawn before it.
void draw_section(Canvas& canvas, const Solid& solid, double level, std::string_view colour);

}  // namespace fieldfare::io::report
