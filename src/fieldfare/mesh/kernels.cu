#include "fieldfare/device/launch.cuh"
#include "fieldfare/mesh/fault_kernels.hpp"
#include "fieldfare/mesh/numbering_kernels.hpp"
#include "fieldfare/mesh/piece_kernels.hpp"
#include "fieldfare/mesh/search_kernels.hpp"

FF_CUDA_KERNEL(fieldfare::mesh::ListMarked);
FF_CUDA_KERNEL(fieldfare::mesh::MarkCorners);
FF_CUDA_KERNEL(fieldfare::mesh::HilbertKeys);
FF_CUDA_KERNEL(fieldfare::mesh::PlaceVertices);
FF_CUDA_KERNEL(fieldfare::mesh::CountCells);
FF_CUDA_KERNEL(fieldfare::mesh::ScatterCells);
FF_CUDA_KERNEL(fieldfare::mesh::SortCells);
FF_CUDA_KERNEL(fieldfare::mesh::MarkCurved);
FF_CUDA_KERNEL(fieldfare::mesh::GatherCurved);
FF_CUDA_KERNEL(fieldfare::mesh::CountStars);
FF_CUDA_KERNEL(fieldfare::mesh::AddStarts);
FF_CUDA_KERNEL(fieldfare::mesh::ScatterStars);
FF_CUDA_KERNEL(fieldfare::mesh::SortStars);
FF_CUDA_KERNEL(fieldfare::mesh::ListParts);
FF_CUDA_KERNEL(fieldfare::mesh::NumberParts);
FF_CUDA_KERNEL(fieldfare::mesh::FindElements);
FF_CUDA_KERNEL(fieldfare::mesh::PlantForest);
FF_CUDA_KERNEL(fieldfare::mesh::JoinNeighbours);
FF_CUDA_KERNEL(fieldfare::mesh::FindRoots);
FF_CUDA_KERNEL(fieldfare::mesh::NumberPieces);
FF_CUDA_KERNEL(fieldfare::mesh::CheckCells);
FF_CUDA_KERNEL(fieldfare::mesh::CheckFaces);
FF_CUDA_KERNEL(fieldfare::mesh::CheckBoundary);
FF_CUDA_KERNEL(fieldfare::mesh::BoundLevel);
FF_CUDA_KERNEL(fieldfare::mesh::FindPoints);
FF_CUDA_KERNEL(fieldfare::mesh::ListTouching);
