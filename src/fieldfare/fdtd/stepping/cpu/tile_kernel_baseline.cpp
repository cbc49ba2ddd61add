#include "fieldfare/fdtd/stepping/cpu/rows.hpp"

namespace fieldfare::fdtd::cpu {

template void advance_tile<InstructionSet::baseline>(const Operands<float>&, const Tile&);
template void advance_tile<InstructionSet::baseline>(const Operands<double>&, const Tile&);

}  // namespace fieldfare::fdtd::cpu
