#include "fieldfare/fdtd/discretise/conformal.hpp"

namespace fieldfare::fdtd {

void fit_curved_metal(const Model& /*model*/, const YeeGrid& /*grid*/, const Scene& /*scene*/, Filling& /*filling*/,
                      int /*threads*/, std::vector<Warning>& /*warnings*/) {}

}  // namespace fieldfare::fdtd
