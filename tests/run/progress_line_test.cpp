#include "fieldfare/run/progress_line.hpp"

#include "support/catch.hpp"

using fieldfare::run::progress_line;

TEST_CASE("the time left follows from the rate since the first report") {
  CHECK(progress_line({"port 1 of 2", 4800, 0.5}, 6, 0.25, 80) ==
        "[##########----------]  50%  12 s left, port 1 of 2, step 4800");
  CHECK(progress_line({"", 1, 0.25}, 600, 0, 80) == "[#####---------------]  25%  30 min left, step 1");
  CHECK(progress_line({"", 0, 0}, 1, 0, 80) == "[--------------------]   0%  step 0");
  CHECK(progress_line({"", 9, 1.5}, 1, 0, 27) == "[####################] 100%");
}
