#include "fieldfare/device/launch.cuh"
#include "fieldfare/kernels/inverse/moves.hpp"

using namespace fieldfare::kernels::inversion;

FF_CUDA_KERNEL(Fill<int>);
FF_CUDA_KERNEL(Fill<fieldfare::Letter>);
FF_CUDA_KERNEL(PlanExchanges);

#define FF_MOVES(T)                     \
  FF_CUDA_KERNEL(FillSquare<T>);        \
  FF_CUDA_KERNEL(CopyBlock<T>);         \
  FF_CUDA_KERNEL(LoadMatrix<T>);        \
  FF_CUDA_KERNEL(StoreInverse<T>);      \
  FF_CUDA_KERNEL(SummariseColumns<T>);  \
  FF_CUDA_KERNEL(TakePivotRows<T>);     \
  FF_CUDA_KERNEL(ExchangePanelRows<T>); \
  FF_CUDA_KERNEL(TakeUpperRows<T>)
FF_FOR_EACH_KERNEL_SCALAR(FF_MOVES);
