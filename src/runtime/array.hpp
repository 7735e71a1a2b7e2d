#pragma once

#include <cassert>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "runtime/device.hpp"

namespace flow3d {

/// An array in device memory, which plain C++ can own and pass on, but not read.
/// As with a Kokkos view, copies share the elements, and `Array<const T>` is the read-only form.
template <class T>
class Array {
 public:
  Array() = default;

  /// The elements are left uninitialised.
  Array(const std::string& label, std::size_t size)
      : Array(device::allocate(label, size * sizeof(T)), size) {}

  Array(const std::shared_ptr<void>& memory, std::size_t size)
      : data_(std::static_pointer_cast<T>(memory)), size_(size) {}

  /// Refers to device memory that someone else owns.
  static Array borrowed(T* data, std::size_t size) { return Array(nullptr, data, size); }

  template <class U, class = std::enable_if_t<std::is_same_v<const U, T>>>
  Array(const Array<U>& other) : data_(other.data_), size_(other.size_) {}

  T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }

  /// Shares `count` elements, starting at `first`.
  Array slice(std::size_t first, std::size_t count) const {
    assert(first + count <= size_);
    return Array(data_, data() + first, count);
  }

 private:
  template <class>
  friend class Array;

  Array(const std::shared_ptr<T>& owner, T* data, std::size_t size)
      : data_(owner, data), size_(size) {}

  std::shared_ptr<T> data_;
  std::size_t size_ = 0;
};

/// Copies a host vector to the beginning of the array.
template <class T>
void copy_in(const std::vector<T>& host, const Array<T>& array) {
  assert(host.size() <= array.size());
  device::copy_in(host.data(), array.data(), host.size() * sizeof(T));
}

template <class T>
Array<T> to_device(const std::string& label, const std::vector<T>& host) {
  Array<T> array(label, host.size());
  copy_in(host, array);
  return array;
}

template <class T>
std::vector<std::remove_const_t<T>> to_host(const Array<T>& array) {
  std::vector<std::remove_const_t<T>> host(array.size());
  device::copy_out(array.data(), host.data(), host.size() * sizeof(T));
  return host;
}

}  // namespace flow3d
