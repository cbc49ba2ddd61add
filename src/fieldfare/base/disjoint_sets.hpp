#pragma once

#include <numeric>
#include <vector>

namespace fieldfare {

/// Sets of numbers that are merged as links between their members are found.
class DisjointSets {
 public:
  explicit DisjointSets(int size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

  /// The member that stands for the set.
  int find(int member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }
  void join(int a, int b) { parents_[find(a)] = find(b); }

 private:
  std::vector<int> parents_;
};

}  // namespace fieldfare
