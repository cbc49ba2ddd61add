// How blocks that run side by side trade the faces of their bricks. Every letter carries the number of its step, so
// a reader needs no flag and no fence: it polls until the stamp is right, one trip through L2 after the write.
//
// A pack on a face has a mailbox with three letters for each direction. A letter is not overwritten before it is read,
// because the next one is computed from the reader's answer.
#pragma once

#include <bit>

#include "fieldfare/base/types.hpp"
#include "fieldfare/device/intrinsics.hpp"

// Small offsets stay in 32 bits, which saves a GPU registers and instructions.
// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result)
namespace fieldfare::fdtd {

/// Mailboxes are interleaved in groups, so that neighbouring threads touch whole cache lines.
inline constexpr int mailbox_group = 8;
inline constexpr int letters_each_way = 3;

FF_HD constexpr int mailbox_letters(int boxes) {
  return divide_up(boxes, mailbox_group) * mailbox_group * 2 * letters_each_way;
}
FF_HD constexpr int mailbox_offset(int box) { return mailbox_letters(box - box % mailbox_group) + box % mailbox_group; }

/// Two components of one field, each a T, in letters of three words and a stamp.
template <class T, bool kElectric>
class Parcel {
  static constexpr int words = 2 * sizeof(T) / sizeof(std::uint32_t);
  static constexpr int payload = 3;
  static constexpr int count = divide_up(words, payload);
  static_assert(count <= letters_each_way);

  struct Pair {
    T first, second;
  };
  struct Words {
    std::uint32_t at[words];
  };

  FF_DEVICE static Letter* letter(Letter* box, int i) {
    return box + ((kElectric ? letters_each_way : 0) + i) * mailbox_group;
  }

 public:
  FF_DEVICE static void send(Letter* box, std::uint32_t stamp, T first, T second) {
    const auto content = std::bit_cast<Words>(Pair{first, second});
    FF_UNROLL for (int i = 0; i < count; ++i) {
      Letter written{{stamp, stamp, stamp, stamp}};
      FF_UNROLL for (int word = 0; word < smaller(payload, words - i * payload); ++word) {
        written.words[word] = content.at[i * payload + word];
      }
      post(letter(box, i), written);
    }
  }

  FF_DEVICE static void receive(Letter* box, std::uint32_t stamp, T (&pair)[2]) {
    Letter letters[count];
    for (std::uint32_t stale = 1; stale != 0;) {
      stale = 0;
      FF_UNROLL for (int i = 0; i < count; ++i) letters[i] = poll(letter(box, i));
      FF_UNROLL for (int i = 0; i < count; ++i) stale |= letters[i].words[payload] ^ stamp;
    }
    Words content;
    FF_UNROLL for (int word = 0; word < words; ++word) content.at[word] = letters[word / payload].words[word % payload];
    const auto values = std::bit_cast<Pair>(content);
    pair[0] = values.first;
    pair[1] = values.second;
  }
};

}  // namespace fieldfare::fdtd
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)
