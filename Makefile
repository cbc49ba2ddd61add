# Given GCC 16 and CMake 4.4, each target does all its own set-up on Debian or Ubuntu.
# The build itself is CMake's: see CMakePresets.json.
#
#   make build    build/fieldfare and build/fieldfare-bench
#   make demo     solves the patch antenna in examples/
#   make test     builds and runs the tests
#
# Options for CMake go in CMAKE_FLAGS, as in: make build CMAKE_FLAGS=-DFIELDFARE_CUDA=OFF

# The system's own g++ is for nvcc.
BUILD_PACKAGES := g++ ninja-build libcli11-dev libeigen3-dev libmuparser-dev libpugixml-dev \
                  pkg-config libhdf5-dev libtomlplusplus-dev nlohmann-json3-dev libopenblas-openmp-dev liblapacke-dev \
                  libmumps-seq-dev libmetis-dev zlib1g-dev gmsh
TEST_PACKAGES := catch2 libboost-context-dev
JOBS ?= $(shell nproc)

.PHONY: build demo test clean
.NOTPARALLEL:

# A first build leaves the tests out, so that it does not need their packages.
build:
	@scripts/install-packages $(BUILD_PACKAGES)
	cmake --preset default $(if $(wildcard build/build.ninja),,-DFIELDFARE_TESTS=OFF) $(CMAKE_FLAGS)
	cmake --build build --parallel $(JOBS)

demo: build
	build/fieldfare run examples/patch.toml -o build/demo

test:
	@scripts/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES)
	cmake --preset default -DFIELDFARE_TESTS=ON $(CMAKE_FLAGS)
	cmake --build build --parallel $(JOBS) --target all tests
	ctest --test-dir build --output-on-failure --no-tests=error

clean:
	rm -rf build
