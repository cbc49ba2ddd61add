cmake_minimum_required(VERSION 3.22)
project(fieldfare VERSION 0.1.0 LANGUAGES CXX)

option(FIELDFARE_CUDA "Build the GPU code if nvcc is found" ON)
option(FIELDFARE_TESTS "Build the tests" ON)
option(FIELDFARE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_BUILD_RPATH "$ORIGIN")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers;-Wno-unknown-pragmas>"
                    "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${FIELDFARE_WERROR}>>:-Werror>")

include(cmake/cuda.cmake)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
set(pugixml_library $<IF:$<TARGET_EXISTS:pugixml::static>,pugixml::static,pugixml::pugixml>)
find_package(nlohmann_json REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_library(MUPARSER_LIBRARY muparser REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/fieldfare/*.cpp)
file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS src/fieldfare/*.cu)
file(GLOB cli_sources CONFIGURE_DEPENDS src/fieldfare/cli/*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/fieldfare/cli/")

# These pass wide vectors only to functions that are inlined, so the calling convention does not matter.
file(GLOB simd_sources src/fieldfare/fdtd/stepping/cpu/row_kernel_*.cpp)
set_source_files_properties(${simd_sources} PROPERTIES COMPILE_OPTIONS -Wno-psabi)

add_library(fieldfare STATIC ${sources})
add_library(fieldfare::fieldfare ALIAS fieldfare)
target_include_directories(fieldfare PUBLIC src)
target_compile_definitions(fieldfare PUBLIC FF_VERSION="${PROJECT_VERSION}" PRIVATE EIGEN_MPL2_ONLY)
target_link_libraries(fieldfare PUBLIC OpenMP::OpenMP_CXX fmt::fmt-header-only
                      PRIVATE ${pugixml_library} nlohmann_json::nlohmann_json Eigen3::Eigen ${MUPARSER_LIBRARY})
if(CMAKE_CUDA_COMPILER)
  target_sources(fieldfare PRIVATE ${cuda_sources})
  target_compile_definitions(fieldfare PUBLIC FF_WITH_CUDA)
endif()

add_executable(fieldfare-cli ${cli_sources})
set_target_properties(fieldfare-cli PROPERTIES OUTPUT_NAME fieldfare)
target_link_libraries(fieldfare-cli PRIVATE fieldfare)

add_subdirectory(bench)
if(FIELDFARE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
