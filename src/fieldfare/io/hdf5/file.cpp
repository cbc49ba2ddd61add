#include "fieldfare/io/hdf5/file.hpp"

#include <hdf5.h>
#include <unistd.h>

#include <cerrno>
#include <format>
#include <system_error>

namespace fieldfare::io::hdf5 {
namespace {

namespace fs = std::filesystem;

void check(std::int64_t status) {
  if (status < 0) throw std::system_error(errno, std::generic_category(), "cannot write an HDF5 file");
}

/// The library would print its failures, from each thread anew; and at exit it crashes on a file that it could not
/// close.
void silence() {
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

template <class Value>
hid_t type_of() {
  if constexpr (std::same_as<Value, int>) return H5T_NATIVE_INT;
  if constexpr (std::same_as<Value, float>) return H5T_NATIVE_FLOAT;
  if constexpr (std::same_as<Value, double>) return H5T_NATIVE_DOUBLE;
  static const hid_t complex = [] {
    const hid_t type = H5Tcreate(H5T_COMPOUND, sizeof(std::complex<float>));
    H5Tinsert(type, "r", 0, H5T_NATIVE_FLOAT);
    H5Tinsert(type, "i", sizeof(float), H5T_NATIVE_FLOAT);
    return type;
  }();
  return complex;
}

Handle space_of(const std::vector<std::size_t>& shape) {
  const std::vector<hsize_t> sizes(shape.begin(), shape.end());
  return Handle(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
}

fs::path draft_of(const fs::path& path) {
  return path.parent_path() / std::format(".{}-{}.part", path.filename().string(), getpid());
}

Handle create(const fs::path& path) {
  silence();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access.id(), false, true);  // Nobody else knows the draft, and network folders may have no locks.
  return Handle(H5Fcreate(draft_of(path).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access.id()));
}

}  // namespace

Handle::Handle(std::int64_t id) : id_(id) { check(id); }

Handle::~Handle() {
  if (id_ >= 0) H5Idec_ref(id_);
}

Object Object::add_group(const char* name) const {
  return Object(Handle(H5Gcreate2(handle_.id(), name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
}

template <class Value>
Object Object::add_dataset(const std::string& name, const std::vector<std::size_t>& shape,
                           std::span<const Value> values) const {
  silence();
  Handle dataset(H5Dcreate2(handle_.id(), name.c_str(), type_of<Value>(), space_of(shape).id(), H5P_DEFAULT,
                            H5P_DEFAULT, H5P_DEFAULT));
  check(H5Dwrite(dataset.id(), type_of<Value>(), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  return Object(std::move(dataset));
}

template <class Value>
void Object::set_list(const char* attribute, std::span<const Value> values) const {
  const Handle handle(
      H5Acreate2(handle_.id(), attribute, type_of<Value>(), space_of({values.size()}).id(), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(handle.id(), type_of<Value>(), values.data()));
}

template Object Object::add_dataset(const std::string&, const std::vector<std::size_t>&, std::span<const float>) const;
template Object Object::add_dataset(const std::string&, const std::vector<std::size_t>&, std::span<const double>) const;
template Object Object::add_dataset(const std::string&, const std::vector<std::size_t>&,
                                    std::span<const std::complex<float>>) const;
template void Object::set_list(const char*, std::span<const int>) const;
template void Object::set_list(const char*, std::span<const float>) const;
template void Object::set_list(const char*, std::span<const double>) const;

void Object::set_text(const char* attribute, const char* text) const {
  const Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type.id(), H5T_VARIABLE));
  const Handle handle(H5Acreate2(handle_.id(), attribute, type.id(), space_of({}).id(), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(handle.id(), type.id(), static_cast<const void*>(&text)));
}

OutputFile::OutputFile(const fs::path& path) : Object(create(path)), path_(path), draft_(draft_of(path)) {}

OutputFile::~OutputFile() {
  silence();
  std::error_code committed;
  fs::remove(draft_, committed);
}

void OutputFile::commit() {
  check(H5Fflush(handle_.id(), H5F_SCOPE_LOCAL));
  {
    const Handle closed = std::move(handle_);
  }
  fs::rename(draft_, path_);
}

Array read_array(const fs::path& file, const std::string& dataset, const Origin& origin) {
  constexpr hssize_t most_values = 100'000'000;
  silence();
  try {
    const Handle opened(H5Fopen(file.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
    const Handle data(H5Dopen2(opened.id(), dataset.c_str(), H5P_DEFAULT));
    const Handle space(H5Dget_space(data.id()));
    const hssize_t count = H5Sget_simple_extent_npoints(space.id());
    check(std::min(count, most_values - count));
    std::vector<hsize_t> sizes(H5Sget_simple_extent_ndims(space.id()));
    H5Sget_simple_extent_dims(space.id(), sizes.data(), nullptr);
    Array array{{sizes.begin(), sizes.end()}, std::vector<double>(count)};
    check(H5Dread(data.id(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, array.values.data()));
    return array;
  } catch (const std::system_error&) {
    throw InputError(origin, std::format("cannot read the dataset {} from \"{}\".\n"
                                         "It must be an HDF5 file, and the dataset up to {} real numbers.",
                                         dataset, file.string(), most_values));
  }
}

}  // namespace fieldfare::io::hdf5
