#include "fieldfare/fdtd/stepping/cpu/rows.hpp"

#ifdef __x86_64__
namespace fieldfare::fdtd::cpu {

template void advance_tile<InstructionSet::avx512>(const Operands<float>&, const Tile&);
template void advance_tile<InstructionSet::avx512>(const Operands<double>&, const Tile&);

}  // namespace fieldfare::fdtd::cpu
#endif
