# Enables CUDA when nvcc is there. Without CMAKE_CUDA_ARCHITECTURES, builds for the first card found, or sm_90.
if(NOT FIELDFARE_CUDA)
  return()
endif()

# nvcc 13.0 refuses GCC 16, so it gets the newest GCC that it knows.
if(NOT DEFINED ENV{CUDAHOSTCXX})
  find_program(CMAKE_CUDA_HOST_COMPILER NAMES g++-15 g++-14 g++-13 g++-12)
endif()
if(NOT CMAKE_CUDA_HOST_COMPILER)
  unset(CMAKE_CUDA_HOST_COMPILER CACHE)
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "No nvcc: building for the CPU only")
  return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE cards ERROR_QUIET)
  if(cards MATCHES "^([0-9]+)\\.([0-9])")
    set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_MATCH_1}${CMAKE_MATCH_2}-real)
  else()
    set(CMAKE_CUDA_ARCHITECTURES 90-real)
  endif()
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
# Or the host compiler's older C++ library would be linked in place of ours.
list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/gcc/")
# CUDA 13.0 goes no further, so the headers that kernels include stay within C++20.
set(CMAKE_CUDA_STANDARD 20)
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>"
                    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${FIELDFARE_WERROR}>>:-Werror=all-warnings>")
