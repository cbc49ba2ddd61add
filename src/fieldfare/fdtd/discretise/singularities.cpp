#include "fieldfare/fdtd/discretise/singularities.hpp"

namespace fieldfare::fdtd {

void correct_singularities(const Model& /*model*/, const YeeGrid& /*grid*/, const Scene& /*scene*/,
                           Filling& /*filling*/, int /*threads*/, std::vector<Warning>& /*warnings*/) {}

}  // namespace fieldfare::fdtd
