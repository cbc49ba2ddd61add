// Orders of items. Each is total: items that tie have the same bits. So there is only one sorted sequence, and the
// sorts are free to place items with atomic additions and unstable networks.
//
// An order loads and stores items, and compares them when called.
#pragma once

#include <limits>

#include "fieldfare/kernels/sort/items.hpp"

namespace fieldfare::kernels::sorting {

/// A one-to-one map from numbers to unsigned integers in the order wanted. It is a value, not a type, so that one
/// compiled sort serves all numbers of a width in both directions.
template <class Word>
class NumberCode {
 public:
  template <class Number>
  static NumberCode of(bool descending) {
    constexpr Word sign = Word{1} << (8 * sizeof(Word) - 1);
    NumberCode code;
    code.direction_ = descending ? ~Word{0} : 0;
    code.shift_ = std::is_signed_v<Number> ? sign : 0;
    if constexpr (std::is_floating_point_v<Number>) {
      code.magnitude_ = ~sign;
      // NaNs lie beyond both infinities. Those that would come first wrap round to the end.
      code.shift_ -= (Word{1} << (std::numeric_limits<Number>::digits - 1)) - 1;
    }
    return code;
  }

  FF_HD Word encode(Word number) const { return (reflect(number) ^ direction_) + shift_; }
  FF_HD Word decode(Word code) const { return reflect((code - shift_) ^ direction_); }

 private:
  /// Between sign and magnitude, and two's complement.
  FF_HD Word reflect(Word bits) const {
    return bits ^ (static_cast<std::make_signed_t<Word>>(bits) >> (8 * sizeof(Word) - 1) & magnitude_);
  }

  Word magnitude_ = 0, direction_ = 0, shift_ = 0;
};

/// Numbers by size, then values by their bits.
template <class Word, class StoredValue>
struct NumberOrder {
  using Arrays = sorting::Arrays<Stored<Word>, StoredValue>;
  using Item = typename Arrays::Item;
  /// Whether the item with all bits set comes last.
  static constexpr bool ends_in_ones = true;

  NumberCode<Word> code;

  FF_HD Item load(const Arrays& from, Index i) const {
    const Item item = from.load(i);
    return Arrays::with_key(item, code.encode(Arrays::template key_of<Word>(item)));
  }
  FF_HD void store(const Arrays& to, Index i, const Item& item, bool condition = true) const {
    to.store(i, Arrays::with_key(item, code.decode(Arrays::template key_of<Word>(item))), condition);
  }
  FF_HD bool operator()(const Item& a, const Item& b) const { return a < b; }
};

/// Keys by the caller's comparator, then keys and values by their bits.
template <class Key, class StoredValue, class Less>
struct ComparatorOrder {
  using Arrays = sorting::Arrays<Stored<Key>, StoredValue>;
  using Item = typename Arrays::Item;
  static constexpr bool ends_in_ones = false;

  Less less;

  FF_HD Item load(const Arrays& from, Index i) const { return from.load(i); }
  FF_HD void store(const Arrays& to, Index i, const Item& item, bool condition = true) const {
    to.store(i, item, condition);
  }
  FF_HD bool operator()(const Item& a, const Item& b) const {
    const auto x = Arrays::template key_of<Key>(a), y = Arrays::template key_of<Key>(b);
    // If a's bits would win a tie, a comes first unless y is less. So one call is enough.
    const bool wins_tie = a < b;
    return less(wins_tie ? y : x, wins_tie ? x : y) != wins_tie;
  }
};

template <class Order, class Item>
FF_HD Item earlier(const Order& order, const Item& a, const Item& b) {
  return choose(order(b, a), b, a);
}

template <class Order, class Item>
FF_HD Item later(const Order& order, const Item& a, const Item& b) {
  return choose(order(b, a), a, b);
}

template <class Order, class Item>
FF_HD void compare_exchange(const Order& order, Item& low, Item& high) {
  const Item a = low, b = high;
  const bool exchange = order(b, a);
  low = choose(exchange, b, a);
  high = choose(exchange, a, b);
}

template <class Order, class Item>
FF_HD Item median(const Order& order, Item a, Item b, const Item& c) {
  compare_exchange(order, a, b);
  return later(order, a, earlier(order, b, c));
}

}  // namespace fieldfare::kernels::sorting
