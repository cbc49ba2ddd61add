// Which kernel solves the panels of a matrix on a GPU, and how wide they are.
#pragma once

#include <optional>

#include "fieldfare/device/launch.hpp"
#include "fieldfare/kernels/inverse/blocked.hpp"
#include "fieldfare/kernels/inverse/gpu/relay_panel.hpp"
#include "fieldfare/kernels/inverse/gpu/tall_panel.hpp"
#include "fieldfare/kernels/inverse/moves.hpp"

namespace fieldfare::kernels::inversion {

/// Empties the boxes that a relay posts its multipliers in.
template <class T>
void empty_multipliers(Stream& stream, const Panel<T>& panel) {
  for_each(stream, panel.width * panel.multipliers_leading * Index{sizeof(T)} / Index{sizeof(Letter)},
           Fill<Letter>{reinterpret_cast<Letter*>(panel.multipliers), empty_letter});
}

template <class T, int kLetters, class Launcher>
PanelPlan<T> relay_plan(const Launcher& launch, int width, int leaf_width) {
  using Kernel = RelayPanel<T, kLetters>;
  return {width, leaf_width, [launch](Stream& stream, const Panel<T>& panel) {
            empty_multipliers(stream, panel);
            launch(stream,
                   {.blocks = panel.width / Kernel::columns,
                    .shared_bytes = sizeof(typename Kernel::Shared),
                    .resident = true},
                   Kernel{panel, divide_up(panel.rows(), Kernel::Part::warp_rows)});
          }};
}

template <class T, class Launcher>
PanelPlan<T> tall_plan(const Launcher& launch, int width, int warps = panel_threads / warp_size) {
  using Kernel = TallPanel<T>;
  return {width, Kernel::columns, [launch, warps](Stream& stream, const Panel<T>& panel) {
            const int blocks = divide_up(panel.rows(), warps * Kernel::Part::warp_rows);
            Buffer<Letter> boxes(stream, Kernel::columns * blocks * Kernel::offer_letters, unset);
            for_each(stream, boxes.size(), Fill<Letter>{boxes.data(), empty_letter});
            launch(stream, {.blocks = blocks, .shared_bytes = Kernel::shared_bytes(blocks), .resident = true},
                   Kernel{panel, warps, boxes.data()});
          }};
}

/// The relay with the widest strips that are tall enough, if any is.
template <class T, int kLetters = 1, class Launcher>
std::optional<PanelPlan<T>> fitting_relay_plan(const Launcher& launch, Elimination elimination, int rows) {
  using Kernel = RelayPanel<T, kLetters>;
  if (rows > Kernel::threads * Kernel::rows) {
    if constexpr (kLetters < most_letters) return fitting_relay_plan<T, 2 * kLetters>(launch, elimination, rows);
    return {};
  }
  const int widest = launch.limits.multiprocessors * Kernel::columns / granule * granule;
  if (widest == 0) return {};
  // One panel can be the whole inversion. Otherwise most multiprocessors are left to the products.
  if (elimination == Elimination::gauss_jordan && rows <= widest) return relay_plan<T, kLetters>(launch, rows, rows);
  const int leaf_width = std::clamp(widest / 4 / granule * granule, granule, 256);
  return relay_plan<T, kLetters>(launch, leaf_width, leaf_width);
}

/// Nothing if the card's registers cannot hold a panel of that order.
template <class T, class Launcher>
std::optional<PanelPlan<T>> gpu_plan(const Launcher& launch, Elimination elimination, int order) {
  const int rows = round_up(order, granule);
  if (auto plan = fitting_relay_plan<T>(launch, elimination, rows)) return plan;
  const int blocks = divide_up(rows, TallPanel<T>::threads * TallPanel<T>::rows);
  if (blocks > launch.limits.multiprocessors || TallPanel<T>::shared_bytes(blocks) > launch.limits.shared_bytes)
    return {};
  return tall_plan<T>(launch, 512);
}

}  // namespace fieldfare::kernels::inversion
