// What is sorted: an item is the bits of a key and its value. The sorts know only their sizes.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "fieldfare/base/portable.hpp"
#include "fieldfare/base/types.hpp"

namespace fieldfare::kernels::sorting {

/// The value of a bare key.
struct NoValue {};

template <class T>
inline constexpr int bytes_of = std::is_same_v<T, NoValue> ? 0 : sizeof(T);

template <int kAlignment>
using WordOf = std::conditional_t<kAlignment % 8 == 0, std::uint64_t, std::uint32_t>;

/// A key or value in the caller's array.
template <int kBytes, int kAlignment>
struct __attribute__((may_alias)) Opaque {
  static_assert(kAlignment % 4 == 0, "Keys and values must be aligned to 4 bytes at least.");
  using Word = WordOf<kAlignment>;
  Word words[kBytes / sizeof(Word)];
};

template <class T>
using Stored = std::conditional_t<std::is_same_v<T, NoValue>, NoValue, Opaque<sizeof(T), alignof(T)>>;

/// An unsigned integer of any width, with its least significant word first.
template <int kBytes>
struct alignas(kBytes % 16 == 0 ? 16 : sizeof(WordOf<kBytes>)) Bits {
  static constexpr int word_count = kBytes / sizeof(WordOf<kBytes>);
  WordOf<kBytes> words[word_count];

  FF_HD static Bits all_ones() {
    Bits bits;
    FF_UNROLL for (auto& word : bits.words) word = ~WordOf<kBytes>{};
    return bits;
  }

  FF_HD friend bool operator<(const Bits& a, const Bits& b) {
    if constexpr (word_count == 1) {
      return a.words[0] < b.words[0];
    } else if constexpr (kBytes <= 16) {
      return a.widened() < b.widened();
    } else {
      bool less = false;
      FF_UNROLL for (int i = 0; i < word_count; ++i) less = a.words[i] == b.words[i] ? less : a.words[i] < b.words[i];
      return less;
    }
  }

 private:
  FF_HD __uint128_t widened() const {
    __uint128_t wide = 0;
    FF_ALWAYS_UNROLL for (int i = 0; i < word_count; ++i) wide |= __uint128_t{words[i]} << (8 * sizeof(words[0]) * i);
    return wide;
  }
};

/// `first ? a : b`, without a branch and without a trip through memory.
template <int kBytes>
FF_HD Bits<kBytes> choose(bool first, Bits<kBytes> a, Bits<kBytes> b) {
  FF_ALWAYS_UNROLL for (int i = 0; i < a.word_count; ++i) {
#ifdef __CUDA_ARCH__
    if constexpr (kBytes == 8) {
      // The compiler would make a minimum and a maximum of an exchange, and compare once for each.
      asm("{.reg .pred p; setp.ne.u32 p, %2, 0; selp.b64 %0, %1, %0, p;}"
          : "+l"(b.words[i])
          : "l"(a.words[i]), "r"(int{first}));
    } else {
      b.words[i] = first ? a.words[i] : b.words[i];
    }
#else
    b.words[i] ^= (a.words[i] ^ b.words[i]) & -WordOf<kBytes>{first};
#endif
  }
  return b;
}

/// The same integer, or pointer into device memory. The GPU's compiler cannot see how it was made, and so does not
/// repeat that work in each address that is based on it.
template <class T>
FF_HD T settled(T value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_pointer_v<T>) {
    asm("" : "+l"(value));
    __builtin_assume(__isGlobal(value));
  } else {
    asm("" : "+r"(value));
  }
#endif
  return value;
}

/// To device memory.
template <class T>
FF_HD void store_if(bool condition, T* to, const T& value) {
#ifdef __CUDA_ARCH__
  FF_UNROLL for (int i = 0; i < int{sizeof(T) / sizeof(value.words[0])}; ++i) {
    const auto address = __cvta_generic_to_global(to->words + i);
    if constexpr (sizeof(value.words[0]) == 8) {
      asm volatile("{.reg .pred p; setp.ne.u32 p, %2, 0; @p st.global.b64 [%0], %1;}" ::"l"(address),
                   "l"(value.words[i]), "r"(int{condition})
                   : "memory");
    } else {
      asm volatile("{.reg .pred p; setp.ne.u32 p, %2, 0; @p st.global.b32 [%0], %1;}" ::"l"(address),
                   "r"(value.words[i]), "r"(int{condition})
                   : "memory");
    }
  }
#else
  if (condition) *to = value;
#endif
}

template <class T>
FF_HD T& at_byte(T* base, unsigned offset) {
  using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  return *reinterpret_cast<T*>(reinterpret_cast<Byte*>(base) + offset);
}

/// Keys and their values, in two arrays.
template <class StoredKey, class StoredValue>
struct Arrays {
  using Key = StoredKey;
  using Value = StoredValue;
  static constexpr int key_bytes = sizeof(Key), value_bytes = bytes_of<Value>;
  static constexpr bool has_values = value_bytes > 0;
  static_assert(key_bytes + value_bytes <= 32, "A key and its value may take 32 bytes together. Sort indices instead.");
  /// The key lies above the value, so that it counts first.
  using Item = Bits<key_bytes + value_bytes>;

  Key* keys = nullptr;
  Value* values = nullptr;

  template <class T>
  FF_HD static T key_of(const Item& item) {
    T key;
    memcpy(static_cast<void*>(&key), reinterpret_cast<const char*>(&item) + value_bytes, key_bytes);
    return key;
  }
  template <class T>
  FF_HD static Item with_key(Item item, const T& key) {
    memcpy(reinterpret_cast<char*>(&item) + value_bytes, &key, key_bytes);
    return item;
  }

  FF_HD Item load(Index i) const {
    Item item{};
    if constexpr (has_values) {
      const Value value = values[i];
      memcpy(&item, &value, value_bytes);
    }
    return with_key(item, Key(keys[i]));
  }

  /// A GPU overlaps a run of stores that each have a `condition`, but not if each is behind a branch.
  FF_HD void store(Index i, const Item& item, bool condition = true) const {
    store_if(condition, keys + i, key_of<Key>(item));
    if constexpr (has_values) {
      Value value;
      memcpy(&value, &item, value_bytes);
      store_if(condition, values + i, value);
    }
  }

  FF_HD Arrays operator+(Index offset) const {
    return {settled(keys + offset), has_values ? settled(values + offset) : nullptr};
  }
};

}  // namespace fieldfare::kernels::sorting
