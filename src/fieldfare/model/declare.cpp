#include "fieldfare/model/declare.hpp"

namespace fieldfare {

Key required(Key key) {
  key.required = true;
  return key;
}

Key defaulting_to(std::string_view words, Key key) {
  key.otherwise = words;
  return key;
}

Key one_of(std::string_view group, Key key) {
  key.group = group;
  return key;
}

Key written_if(bool written, Key key) {
  key.written = written;
  return key;
}

Key deriving(Key key, std::function<void()> derive) {
  key.derive = std::move(derive);
  return key;
}

Key only_for(std::string_view kind, Key key) {
  key.kind = kind;
  return key;
}

Key only_in(Studies studies, Key key) {
  key.studies = studies;
  return key;
}

slot::Entries only_in(Studies studies, slot::Entries entries) {
  entries.studies = studies;
  return entries;
}

Keys declare(Box& box) {
  const auto order_corners = [&box] {
    for (int axis = 0; axis < 3; ++axis) {
      if (box.from[axis] > box.to[axis]) std::swap(box.from[axis], box.to[axis]);
    }
  };
  return {"Box",
          {required({"from", &box.from, "One corner.", Dimension::length}),
           required(deriving({"to", &box.to, "The opposite corner. A flat box is a sheet.", Dimension::length},
                             order_corners))}};
}

}  // namespace fieldfare
