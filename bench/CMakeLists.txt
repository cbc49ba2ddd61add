# Each folder here holds the cases of one kernel or engine, and main.cpp lists the folders.
file(GLOB_RECURSE bench_sources CONFIGURE_DEPENDS *.cpp *.cu)
if(NOT CMAKE_CUDA_COMPILER)
  list(FILTER bench_sources EXCLUDE REGEX "\\.cu$")
endif()
add_executable(fieldfare-bench ${bench_sources} ${PROJECT_SOURCE_DIR}/tests/support/box_mesh.cpp)
target_include_directories(fieldfare-bench PRIVATE . ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fieldfare-bench PRIVATE fieldfare nlohmann_json::nlohmann_json PkgConfig::LAPACK)
unite_by_folder(fieldfare-bench)

if(FIELDFARE_TESTS)
  enable_testing()
  add_test(NAME bench-smallest COMMAND fieldfare-bench --filter "fdtd-sizes 37x38x36")
endif()
