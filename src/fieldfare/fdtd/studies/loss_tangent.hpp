#pragma once

#include "fieldfare/model/model.hpp"
#include "fieldfare/post/results.hpp"

namespace fieldfare::fdtd {

/// The grid holds a loss tangent as the conductivity that is exact at the centre of the band. Where a model has no
/// other loss, this corrects the Q of its modes; otherwise it warns if the results may be off by more than 1%.
void account_for_loss_tangent(const Model& model, Results& results);

}  // namespace fieldfare::fdtd
