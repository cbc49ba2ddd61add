#include "fieldfare/fdtd/stepping/cpu/front.hpp"

namespace fieldfare::fdtd::cpu {
namespace {

template <class Real>
class Front {
 public:
  Front(const Operands<Real>& operands, const RowKernels<Real>& kernels, const Tile& tile)
      : operands_(operands), layout_(operands.tables.layout), kernels_(kernels), tile_(tile) {}

  /// The first step of the tile is at plane `front`, and each later one lags a place further behind on every axis.
  void advance(int front) {
    const Interval lags = lags_at(front);
    int rows = 0;
    for (int lag = lags.begin; lag < lags.end; ++lag) rows += rows_at(lag).size();
    look_ahead(front + 1);
    lookahead_.spread_over(rows);
    for (int lag = lags.begin; lag < lags.end; ++lag) advance_plane(front - lag, lag);
  }

 private:
  [[nodiscard]] Interval lags_at(int front) const {
    return Interval{0, tile_.steps.size()}.within({front + 1 - layout_.nodes[2], front + 1});
  }
  [[nodiscard]] Interval packs_at(int lag) const { return tile_.places[0].lowered(lag).within({0, layout_.packs}); }
  [[nodiscard]] Interval rows_at(int lag) const { return tile_.places[1].lowered(lag).within({0, layout_.nodes[1]}); }

  void advance_plane(int z, int lag) {
    const Interval packs = packs_at(lag), rows = rows_at(lag);
    if (packs.empty()) return;
    const Layers& layers = layout_.layers[1];
    const bool in_z_layers = layout_.layers[2].contains(z);
    for (int y = rows.begin; y < rows.end;) {
      const int change = y < layers.lower   ? layers.lower
                         : y < layers.upper ? layers.upper
                         : y < layers.end   ? layers.end
                                            : rows.end;
      const Interval alike{y, std::min(change, rows.end)};
      kernels_[layers.contains(y)][in_z_layers](operands_, {packs, alike, z, tile_.steps.begin + lag, lookahead_});
      y = alike.end;
    }
  }

  /// What is new to the cache at that front: the plane above the first step, and the lowest row of each step.
  void look_ahead(int front) {
    lookahead_.clear();
    if (front + 1 < layout_.nodes[2]) want(packs_at(0), rows_at(0), front + 1);
    const Interval lags = lags_at(front);
    for (int lag = lags.begin; lag < lags.end; ++lag) {
      const int y = tile_.places[1].begin - lag - 1;
      if (y >= 0 && y < layout_.nodes[1]) want(packs_at(lag), {y, y + 1}, front - lag);
    }
  }

  void want(const Interval& packs, const Interval& rows, int z) {
    if (packs.empty()) return;
    const int rows_at_once = packs.size() == layout_.packs ? rows.size() : 1;
    const Real* state = operands_.state;
    for (int y = rows.begin; y < rows.end; y += rows_at_once) {
      const int last = y + rows_at_once - 1;
      lookahead_.add(state + layout_.field_at(packs.begin * layout_.width, y, z),
                     state + layout_.field_at(packs.end * layout_.width, last, z));
#pragma GCC unroll 3
      for (int axis = 0; axis < 3; ++axis) {
        lookahead_.add(state + layout_.interleaved_sums_at(axis, packs.begin, y, z),
                       state + layout_.interleaved_sums_at(axis, packs.end, last, z));
      }
    }
  }

  const Operands<Real>& operands_;
  const Layout& layout_;
  const RowKernels<Real>& kernels_;
  const Tile& tile_;
  Lookahead lookahead_;
};

}  // namespace

template <class Real>
void advance_tile(const Operands<Real>& operands, const RowKernels<Real>& kernels, const Tile& tile) {
  Front<Real> front(operands, kernels, tile);
  for (int z = tile.places[2].begin; z < tile.places[2].end; ++z) front.advance(z);
}

template void advance_tile(const Operands<float>&, const RowKernels<float>&, const Tile&);
template void advance_tile(const Operands<double>&, const RowKernels<double>&, const Tile&);

}  // namespace fieldfare::fdtd::cpu
