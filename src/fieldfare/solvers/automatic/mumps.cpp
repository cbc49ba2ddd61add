// MUMPS is loaded rather than linked: its sequential build exports a false MPI, and most runs never need it.
#include <dmumps_c.h>
#include <metis.h>
#include <zmumps_c.h>

#include <algorithm>
#include <numeric>

#include "fieldfare/device/shared_library.hpp"
#include "fieldfare/kernels/dense/blas.hpp"
#include "fieldfare/solvers/automatic/direct.hpp"

namespace fieldfare::solvers {
namespace {

/// The file is that of the headers' version, such as libdmumps_seq-5.5.so, since the structures change between them.
template <class T>
auto mumps_function() {
  constexpr std::string_view version = MUMPS_VERSION;
  static const SharedLibrary library(
      std::format("lib{}mumps_seq-{}.so", kernels::is_complex<T> ? 'z' : 'd', version.substr(0, version.rfind('.'))));
  if constexpr (kernels::is_complex<T>) {
    return FF_FUNCTION(library, zmumps_c);
  } else {
    return FF_FUNCTION(library, dmumps_c);
  }
}

/// The place of each unknown in a nested dissection of A + A', from 1. Empty if METIS cannot give one.
template <class T>
std::vector<int> nested_dissection(const kernels::HostCsr<T>& matrix) {
  static const SharedLibrary library("libmetis.so.5");
  if (!std::in_range<idx_t>(2 * matrix.columns.size())) return {};
  idx_t order = matrix.shape.rows();
  const kernels::CsrView<const T> pattern{matrix.shape, matrix.starts, matrix.columns};
  const auto visit_edges = [&](auto visit) {
    for (idx_t row = 0; row < order; ++row) {
      for (Index k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
        const idx_t column = matrix.columns[k];
        if (column == row) continue;
        visit(row, column);
        if (pattern.find(column, row) < 0) visit(column, row);
      }
    }
  };
  std::vector<idx_t> starts(order + 1);
  visit_edges([&](idx_t from, idx_t /*to*/) { ++starts[from + 1]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<idx_t> next = starts, neighbours(starts.back()), sequence(order), places(order);
  visit_edges([&](idx_t from, idx_t to) { neighbours[next[from]++] = to; });
  if (neighbours.empty() || FF_FUNCTION(library, METIS_NodeND)(&order, starts.data(), neighbours.data(), nullptr,
                                                               nullptr, sequence.data(), places.data()) != METIS_OK) {
    return {};
  }
  for (idx_t& place : places) ++place;
  return places;
}

/// The numbers of controls and results are those of the MUMPS users' guide, which counts from 1.
template <class T>
class Mumps final : public DirectSolver<T> {
  using Instance = std::conditional_t<kernels::is_complex<T>, ZMUMPS_STRUC_C, DMUMPS_STRUC_C>;
  using Number = decltype(Instance::a);
  enum Job { finish = -2, start = -1, analyse = 1, factorise = 2, solve = 3 };
  enum Control { error_stream = 1, print_level = 4, ordering = 7, extra_workspace_percent = 14 };
  enum Ordering { given = 1, minimum_fill = 2 };
  enum Status { singular_pattern = -6, few_integers = -8, few_reals = -9, zero_pivot = -10, no_memory = -13 };

 public:
  Mumps(const kernels::HostCsr<T>& matrix, bool symmetric, const Device& device)
      : DirectSolver<T>(matrix.shape.rows()), call_(mumps_function<T>()), device_(device) {
    const Index diagonal_entries = list_entries(matrix, symmetric);
    // Only with an ordering of its own does MUMPS first move large entries onto the diagonal.
    if (symmetric || diagonal_entries == this->size()) places_ = nested_dissection(matrix);

    constexpr int whole_world = -987654, general_symmetric = 2;
    id_.sym = symmetric ? general_symmetric : 0;
    id_.par = 1;
    id_.comm_fortran = whole_world;
    run(start);
    control(error_stream) = control(print_level) = 0;
    control(ordering) = places_.empty() ? minimum_fill : given;
    id_.n = this->size();
    id_.nnz = std::ssize(values_);
    id_.irn = rows_.data();
    id_.jcn = columns_.data();
    id_.a = reinterpret_cast<Number>(values_.data());
    id_.perm_in = places_.data();
    analysis_ = values_.empty() ? singular_pattern : run(analyse);
  }
  Mumps(const Mumps&) = delete;
  Mumps& operator=(const Mumps&) = delete;
  ~Mumps() override { run(finish); }

  [[nodiscard]] std::string_view name() const override { return id_.sym == 0 ? "sparse LU" : "sparse LDL'"; }

  [[nodiscard]] DirectSolver<T>::Forecast forecast() const override {
    constexpr int flops = 1, megabytes = 17;
    return {id_.rinfog[flops - 1], 1e6 * id_.infog[megabytes - 1]};
  }

  bool factor() override {
    int status = analysis_ < 0 ? analysis_ : run(factorise);
    // Pivots that are put off need room that the analysis could not foresee.
    for (constexpr int most_percent = 10000;
         (status == few_integers || status == few_reals) && control(extra_workspace_percent) < most_percent;) {
      control(extra_workspace_percent) = 2 * control(extra_workspace_percent) + 60;
      status = run(factorise);
    }
    if (status == singular_pattern || status == zero_pivot) return false;
    check(status);
    return true;
  }

  void substitute(std::vector<T>& vectors) const override {
    id_.rhs = reinterpret_cast<Number>(vectors.data());
    id_.lrhs = id_.n;
    id_.nrhs = std::ssize(vectors) / id_.n;
    check(run(solve));
  }

 private:
  /// Gives the number that are on the diagonal and not zero.
  Index list_entries(const kernels::HostCsr<T>& matrix, bool lower_only) {
    Index on_diagonal = 0;
    for (int row = 0; row < this->size(); ++row) {
      for (Index k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
        if (lower_only && matrix.columns[k] > row) break;
        rows_.push_back(row + 1);
        columns_.push_back(matrix.columns[k] + 1);
        values_.push_back(matrix.values[k]);
        on_diagonal += matrix.columns[k] == row && matrix.values[k] != T{};
      }
    }
    return on_diagonal;
  }

  int& control(Control which) { return id_.icntl[which - 1]; }

  /// Gives the status, which is negative after an error.
  int run(Job job) const {
    const kernels::BlasThreads threads(device_);
    id_.job = job;
    call_(&id_);
    return id_.infog[0];
  }

  static void check(int status) {
    if (status == no_memory) throw SolveError("ran out of memory");
    if (status < 0) throw SolveError(std::format("met error {} of MUMPS", status));
  }

  void (*call_)(Instance*);
  Device device_;
  mutable Instance id_{};
  std::vector<int> rows_, columns_, places_;
  std::vector<T> values_;
  int analysis_ = 0;
};

}  // namespace

template <class T>
std::unique_ptr<DirectSolver<T>> sparse_direct_solver(const kernels::HostCsr<T>& matrix, bool symmetric,
                                                      const Device& device) {
  return std::make_unique<Mumps<T>>(matrix, symmetric, device);
}

template std::unique_ptr<DirectSolver<double>> sparse_direct_solver(const kernels::HostCsr<double>&, bool,
                                                                    const Device&);
template std::unique_ptr<DirectSolver<Complex>> sparse_direct_solver(const kernels::HostCsr<Complex>&, bool,
                                                                     const Device&);

}  // namespace fieldfare::solvers
