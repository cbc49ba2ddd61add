// The program as a stand-in for openEMS.
#pragma once

namespace fieldfare::cli {

/// Whether the program was called by one of openEMS's names, or with the command `openems`.
bool is_openems_call(int count, const char* const* arguments);

/// Returns openEMS's exit status. Throws for what openEMS has none for: a model that is refused, or a run that
/// diverges.
int openems_main(int count, const char* const* arguments);

}  // namespace fieldfare::cli
