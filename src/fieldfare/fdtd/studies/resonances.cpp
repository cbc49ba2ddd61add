#include "fieldfare/fdtd/studies/studies.hpp"

namespace fieldfare::fdtd {

void solve_resonances(Problem& problem, Results& /*results*/) {
  throw InputError(problem.model.study.origin, "the resonances study is not supported yet.");
}

}  // namespace fieldfare::fdtd
