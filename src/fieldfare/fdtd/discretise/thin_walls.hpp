// Tilted sheets, and walls that are thinner than their cells.
#pragma once

#include "fieldfare/fdtd/discretise/face_survey.hpp"

namespace fieldfare::fdtd {

/// The staircase that seals such a wall is fatter than the wall. Returns the edges that leave it, with their lengths to
/// the true surface as shares, and the faces beside those with their true areas. Both may be above 1.
/// `sealed` holds the edges of the faces that walls part, in order of rank. Only the bodies that are thin count.
Cuts reach_thin_walls(const YeeGrid& grid, const FaceSurvey& survey, const std::vector<CutEdge>& sealed,
                      const std::vector<bool>& is_thin);

}  // namespace fieldfare::fdtd
