#include "fieldfare/device/reduce.cuh"
#include "fieldfare/kernels/sparse/build_kernels.hpp"
#include "fieldfare/kernels/sparse/csr_kernels.hpp"
#include "fieldfare/kernels/sparse/gpu_product.hpp"

using namespace fieldfare::kernels;
using namespace fieldfare::kernels::sparse;

FF_CUDA_MAX(MarkBadRow);
FF_CUDA_MAX(BreaksBlocks);
FF_CUDA_KERNEL(MeasureWindow);
FF_CUDA_KERNEL(WriteSlices);
FF_CUDA_KERNEL(WriteCodes);
FF_CUDA_KERNEL(MarkFarSlice);
FF_CUDA_KERNEL(WriteFarColumns);
FF_CUDA_KERNEL(WriteValues<float, double, 1>);
FF_CUDA_KERNEL(WriteValues<float, double, 3>);

#define FF_KERNELS_OF_SIDE(T, side)               \
  FF_CUDA_KERNEL(WriteValues<T, T, side>);        \
  FF_CUDA_BLOCK_KERNEL(SliceProduct<T, side, 1>); \
  FF_CUDA_BLOCK_KERNEL(SliceProduct<T, side, vectors_of_a_warp>)

#define FF_SPARSE_KERNELS(T)                 \
  FF_CUDA_KERNEL(CsrProduct<InKernel<T>>);   \
  FF_CUDA_KERNEL(ReadDiagonal<InKernel<T>>); \
  FF_CUDA_KERNEL(JoinPieces<InKernel<T>>);   \
  FF_KERNELS_OF_SIDE(InKernel<T>, 1)

FF_FOR_EACH_SPARSE_SCALAR(FF_SPARSE_KERNELS);
FF_KERNELS_OF_SIDE(float, 3);
FF_KERNELS_OF_SIDE(double, 3);
