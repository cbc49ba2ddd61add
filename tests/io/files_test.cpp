#include "fieldfare/io/files.hpp"

#include "support/messages.hpp"
#include "support/scratch.hpp"

using namespace fieldfare;
using namespace fieldfare::testing;

TEST_CASE("a file is replaced whole, and a failure leaves nothing behind") {
  const Scratch scratch;
  io::write_file(scratch / "a", "a longer text");
  io::write_file(scratch / "a", "short");
  CHECK(io::read_file(scratch / "a") == "short");

  create_directory(scratch / "folder");
  CHECK_THROWS_AS(io::write_file(scratch / "folder", "text"), std::system_error);
  CHECK(std::distance(std::filesystem::directory_iterator(scratch.path()), {}) == 2);
}

TEST_CASE("a file that cannot be read is named with the reason") {
  const Scratch scratch;
  CHECK_THAT(refusal([&] { io::read_file(scratch / "absent"); }), says("absent") && says("No such file"));
  CHECK_THAT(refusal([&] { io::read_file(scratch.path()); }), says("directory"));
}
