#include "fieldfare/device/launch.cuh"
#include "fieldfare/device/reduce.cuh"
#include "fieldfare/solvers/multigrid/blocks.hpp"
#include "fieldfare/solvers/multigrid/cycle.hpp"
#include "fieldfare/solvers/multigrid/gpu_product.hpp"
#include "fieldfare/solvers/multigrid/prolongation.hpp"
#include "fieldfare/solvers/multigrid/spectrum.hpp"

using namespace fieldfare::solvers::multigrid;

#define FF_NODE_KERNELS(size)    \
  FF_CUDA_MAX(FactorNode<size>); \
  FF_CUDA_KERNEL(FactorGram<size>)

#define FF_TRANSFER_KERNELS(fine, coarse)       \
  FF_CUDA_KERNEL(ScaleEntries<fine, coarse>);   \
  FF_CUDA_KERNEL(SmoothEntry<fine, coarse>);    \
  FF_CUDA_KERNEL(SumGramRow<fine, coarse>);     \
  FF_CUDA_KERNEL(NormaliseEntry<fine, coarse>); \
  FF_CUDA_KERNEL(SumTerms<fine, fine, coarse>)

#define FF_CYCLE_KERNELS(size)      \
  FF_CUDA_MAX(ScaledSize<size>);    \
  FF_CUDA_KERNEL(EnterCycle<size>); \
  FF_CUDA_KERNEL(LeaveCycle<size>)

FF_NODE_KERNELS(1);
FF_NODE_KERNELS(3);
FF_NODE_KERNELS(6);
FF_TRANSFER_KERNELS(1, 1);
FF_TRANSFER_KERNELS(3, 3);
FF_TRANSFER_KERNELS(3, 6);
FF_TRANSFER_KERNELS(6, 6);
FF_CYCLE_KERNELS(1);
FF_CYCLE_KERNELS(3);
FF_CUDA_KERNEL(RoundScaling);

FF_CUDA_KERNEL(MergeNodeRows);
FF_CUDA_KERNEL(FillNodeBlocks);

FF_CUDA_KERNEL(FillWithNoise);
FF_CUDA_KERNEL(SharpenPeaks);
FF_CUDA_SUM(LanczosTerms);
FF_CUDA_KERNEL(FindLanczosFactors);
FF_CUDA_KERNEL(NextLanczosVector);

FF_CUDA_KERNEL(CoupleBlock);
FF_CUDA_KERNEL(FindAmplitude);
FF_CUDA_KERNEL(FindStrongest);
FF_CUDA_KERNEL(ListStrong);
FF_CUDA_KERNEL(SpreadClaims);
FF_CUDA_MAX(DecideClaim);
FF_CUDA_KERNEL(MarkRoot);
FF_CUDA_KERNEL(JoinRoot);
FF_CUDA_KERNEL(JoinNeighbours);

FF_CUDA_KERNEL(ChooseAggregates);
FF_CUDA_KERNEL(SpreadRow);
FF_CUDA_KERNEL(RigidBodyModes);

FF_CUDA_KERNEL(DrawTurn);
FF_CUDA_KERNEL(ListByColumn);
FF_CUDA_KERNEL(GatherTransposed<float>);
FF_CUDA_KERNEL(GatherTransposed<double>);
FF_CUDA_BLOCK_KERNEL(FindColumns);
FF_CUDA_KERNEL(SumTerms<6, 3, 6>);

FF_CUDA_KERNEL(SumSquares);
FF_CUDA_KERNEL(MarkStuck);
FF_CUDA_KERNEL(CoupleStuck);
FF_CUDA_KERNEL(FillPatch);
FF_CUDA_KERNEL(SolvePatch);

FF_CUDA_KERNEL(WeighUnknown);
FF_CUDA_KERNEL(FillDense);
FF_CUDA_MAX(Compliance);
FF_CUDA_KERNEL(ToDense);
FF_CUDA_KERNEL(FromDense);
