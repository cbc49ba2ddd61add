// The little of HDF5 that we use. The library may be called by one thread at a time.
#pragma once

#include <complex>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "fieldfare/base/error.hpp"

namespace fieldfare::io::hdf5 {

/// Owns one of the library's identifiers.
class Handle {
 public:
  /// Throws std::runtime_error if the identifier tells of a failure.
  explicit Handle(std::int64_t id);
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle();

  [[nodiscard]] std::int64_t id() const { return id_; }

 private:
  std::int64_t id_;
};

/// A group or a dataset that is being written. Values are int, float, double or std::complex<float>, which is stored as
/// a compound of `r` and `i`. Failures throw std::runtime_error.
class Object {
 public:
  explicit Object(Handle handle) : handle_(std::move(handle)) {}

  [[nodiscard]] Object add_group(const char* name) const;
  template <class Value>
  Object add_dataset(const std::string& name, const std::vector<std::size_t>& shape,
                     std::span<const Value> values) const;

  template <class Value>
  void set_list(const char* attribute, std::span<const Value> values) const;
  /// As a list of one.
  template <class Value>
  void set(const char* attribute, Value value) const {
    set_list<Value>(attribute, {&value, 1});
  }
  void set_text(const char* attribute, const char* text) const;

 protected:
  Handle handle_;
};

/// Is written under a hidden name, and takes its own only when it is whole.
class OutputFile : public Object {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  ~OutputFile();

  /// Its groups and datasets must be gone by now.
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;
};

struct Array {
  std::vector<std::size_t> shape;
  std::vector<double> values;
};

/// A dataset of real numbers. Throws InputError at `origin` if the file or the dataset cannot be read.
Array read_array(const std::filesystem::path& file, const std::string& dataset, const Origin& origin = {});

}  // namespace fieldfare::io::hdf5
