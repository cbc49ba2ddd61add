#pragma once

namespace fieldfare::cli {

/// From now on the first Ctrl-C only sets `interrupted`, so that the results so far can be kept. A second ends the
/// process.
void catch_interrupt();
bool interrupted();

}  // namespace fieldfare::cli
