// All that the Poisson solver compiles for each instruction set.
#pragma once

#include "fieldfare/kernels/fft/cpu_kernels.hpp"
#include "fieldfare/kernels/poisson/mode_passes.hpp"

/// Use within the namespace `fft`.
#define FF_CPU_POISSON(set, Real)                                \
  FF_CPU_PASS(set, poisson::RowPass<Real, Course::forward>);     \
  FF_CPU_PASS(set, poisson::RowPass<Real, Course::backward>);    \
  FF_CPU_PASS(set, poisson::ColumnPass<Real, Course::forward>);  \
  FF_CPU_PASS(set, poisson::ColumnPass<Real, Course::backward>); \
  FF_CPU_PASS(set, poisson::DivisionPass<Real>)
