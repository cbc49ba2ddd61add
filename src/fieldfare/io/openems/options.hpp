// Versions of openEMS read the same file differently, and a file does not say which it was written for.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace fieldfare::openems {

enum class Release {
  v0_0_35,  ///< Takes a voltage towards the larger coordinate.
  v0_0_36,  ///< Takes it from P1 to P2.
  v0_37,    ///< Also has a new layout of HDF5 dumps, and takes a magnetic mode on the nodes.
};

struct ReadOptions {
  std::optional<Release> release;  ///< If absent, the earliest that could have written the file.
  bool legacy_hdf5 = false;        ///< Keeps the old order of arrays in 0.37's layout.
  bool dumps = true;
  std::map<std::string, std::string> parameters;  ///< Text that replaces values of the <ParameterSet>.
};

}  // namespace fieldfare::openems
