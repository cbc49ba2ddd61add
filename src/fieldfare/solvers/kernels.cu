#include "fieldfare/device/launch.cuh"
#include "fieldfare/solvers/krylov_passes.hpp"

using namespace fieldfare::solvers;
using namespace fieldfare::solvers::krylov;

#define FF_PASS(Pass)                                           \
  FF_CUDA_BLOCK_KERNEL(PassKernel<Pass<double>, Side<double>>); \
  FF_CUDA_BLOCK_KERNEL(PassKernel<Pass<Pair>, Side<Pair>>)

FF_PASS(Measure);
FF_PASS(TrueResidual);
FF_PASS(Normalise);
FF_PASS(ClearIdle);
FF_PASS(Scramble);
FF_PASS(Advance);
FF_PASS(ChooseBeta);
FF_PASS(Turn);
FF_PASS(ChooseAlpha);
FF_PASS(BeginShadow);
FF_PASS(ChooseShadowAlpha);
FF_PASS(ChooseOmega);
FF_PASS(Stabilise);
FF_PASS(TurnStabilised);
FF_PASS(Deinterleave);
FF_PASS(ExtendBasis);
FF_PASS(AddColumn);
FF_PASS(AddDirections);
FF_CUDA_KERNEL(CopyVectors<double>);
FF_CUDA_KERNEL(CopyVectors<Pair>);
FF_CUDA_KERNEL(SubstituteBack<double>);
FF_CUDA_KERNEL(SubstituteBack<Pair>);
