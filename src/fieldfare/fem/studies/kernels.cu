#include "fieldfare/device/reduce.cuh"
#include "fieldfare/fem/studies/measure_kernels.hpp"
#include "fieldfare/fem/studies/recovery_kernels.hpp"

FF_CUDA_KERNEL(fieldfare::fem::FlagSheets);
FF_CUDA_KERNEL(fieldfare::fem::FindSeams);
FF_CUDA_KERNEL(fieldfare::fem::SplitNodes);
FF_CUDA_KERNEL(fieldfare::fem::NumberPoints);
FF_CUDA_KERNEL(fieldfare::fem::CellFluxes<fieldfare::kernels::Diffusion>);
FF_CUDA_KERNEL(fieldfare::fem::CellFluxes<fieldfare::kernels::Elasticity>);
FF_CUDA_KERNEL(fieldfare::fem::AverageAtPoints<3>);
FF_CUDA_KERNEL(fieldfare::fem::AverageAtPoints<6>);
FF_CUDA_KERNEL(fieldfare::fem::ValuesAtPoints);
FF_CUDA_KERNEL(fieldfare::fem::PositionsOfPoints);
FF_CUDA_SUM(fieldfare::fem::FluxMisfit<fieldfare::kernels::Diffusion>);
FF_CUDA_SUM(fieldfare::fem::FluxMisfit<fieldfare::kernels::Elasticity>);

FF_CUDA_KERNEL(fieldfare::fem::AddAt);
FF_CUDA_KERNEL(fieldfare::fem::SpreadOverCells);
FF_CUDA_KERNEL(fieldfare::fem::CellIntegrals);
FF_CUDA_KERNEL(fieldfare::fem::FindPeaks);
FF_CUDA_KERNEL(fieldfare::fem::Magnitudes);
FF_CUDA_KERNEL(fieldfare::fem::UnpackMasks);
FF_CUDA_KERNEL(fieldfare::fem::ToSingle);
FF_CUDA_KERNEL(fieldfare::fem::SampleAt);
FF_CUDA_SUM(fieldfare::fem::PairProducts);
FF_CUDA_SUM(fieldfare::fem::SharedReaction);
FF_CUDA_SUM(fieldfare::fem::VolumeOf);
FF_CUDA_SUM(fieldfare::fem::OverFaces<fieldfare::fem::AreaAndValue>);
FF_CUDA_SUM(fieldfare::fem::OverFaces<fieldfare::fem::Outlook>);
FF_CUDA_SUM(fieldfare::fem::OverFaces<fieldfare::fem::FarProducts>);
