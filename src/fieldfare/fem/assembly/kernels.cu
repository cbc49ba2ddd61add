#include "fieldfare/device/launch.cuh"
#include "fieldfare/fem/assembly/cells.hpp"
#include "fieldfare/fem/assembly/constraint_kernels.hpp"
#include "fieldfare/fem/assembly/faces.hpp"
#include "fieldfare/fem/assembly/pattern.hpp"

using namespace fieldfare::fem::assembly;

#define FF_GATHER_KERNELS(Medium, components, Row)         \
  FF_CUDA_KERNEL(GatherStraight<Medium, Row<components>>); \
  FF_CUDA_KERNEL(GatherCurved<Medium, Row<components>>);   \
  FF_CUDA_KERNEL(GatherFaceMass<components, Row<components>>)

#define FF_FORM_KERNELS(Medium, components)            \
  FF_CUDA_KERNEL(MakeTensors<Medium>);                 \
  FF_GATHER_KERNELS(Medium, components, MatrixRow);    \
  FF_GATHER_KERNELS(Medium, components, ProductRow);   \
  FF_CUDA_KERNEL(CellEnergies<StraightCells<Medium>>); \
  FF_CUDA_KERNEL(CellEnergies<CurvedCells<Medium>>)

FF_FORM_KERNELS(fieldfare::kernels::Diffusion, 1);
FF_FORM_KERNELS(fieldfare::kernels::Elasticity, 3);
FF_CUDA_KERNEL(GiveEdges);
FF_CUDA_KERNEL(FindOwnedParts);
FF_CUDA_KERNEL(CountColumns);
FF_CUDA_KERNEL(ListColumns);
FF_CUDA_KERNEL(FrameCurvedCells);
FF_CUDA_KERNEL(IntegrateCurvedBasis);
FF_CUDA_KERNEL(GatherCellLoad);
FF_CUDA_KERNEL(ListFaceNodes);
FF_CUDA_KERNEL(WeighFacePoints);
FF_CUDA_KERNEL(GatherFaceLoad);
FF_CUDA_KERNEL(FixNodes);
FF_CUDA_KERNEL(EliminateFixed);
FF_CUDA_KERNEL(ImposeValues);
