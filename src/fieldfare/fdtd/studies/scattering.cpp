#include "fieldfare/fdtd/studies/studies.hpp"

namespace fieldfare::fdtd {

void solve_scattering(Problem& problem, Results& /*results*/) {
  throw InputError(problem.model.study.origin, "scattering studies are not supported yet.");
}

}  // namespace fieldfare::fdtd
