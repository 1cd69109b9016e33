#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace rowrex {

/// A vector of plain values that leaves new elements unwritten, which saves a pass over every column.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(size_t size) { resize(size); }
  Buffer(size_t size, T value) : Buffer(size) { std::fill_n(data_, size, value); }
  Buffer(const Buffer& other) { append(other); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() { std::free(static_cast<void*>(data_)); }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](size_t index) { return data_[index]; }
  const T& operator[](size_t index) const { return data_[index]; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }

  void reserve(size_t capacity) {
    if (capacity > capacity_) reallocate(capacity);
  }
  void resize(size_t size) {
    reserve(size);
    size_ = size;
  }
  void clear() { size_ = 0; }
  /// Adds `count` unwritten elements, and returns the first.
  T* extend(size_t count) {
    if (count > SIZE_MAX - size_) throw std::bad_alloc();
    resize(size_ + count);
    return end() - count;
  }
  void append(std::span<const T> values) { std::ranges::copy(values, extend(values.size())); }
  /// The value must not be one of the elements.
  void push_back(const T& value) {
    if (size_ == capacity_) reallocate(size_ + 1);
    data_[size_++] = value;
  }
  void pop_back() { --size_; }

  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  [[gnu::noinline]] void reallocate(size_t needed) {
    const uint64_t capacity = std::max<uint64_t>(needed, uint64_t{capacity_} + capacity_ / 2 + 4);
    void* data =
        capacity <= SIZE_MAX / sizeof(T) ? std::realloc(static_cast<void*>(data_), capacity * sizeof(T)) : nullptr;
    if (data == nullptr) throw std::bad_alloc();
    data_ = static_cast<T*>(data);
    capacity_ = capacity;
  }

  T* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

using RowId = uint32_t;
using RowIds = Buffer<RowId>;
/// In a list of rows, a row whose values are all NULL.
inline constexpr RowId kNoRow = UINT32_MAX;

/// 0, 1, 2, …
inline RowIds allRows(size_t count) {
  RowIds rows(count);
  RowId* data = rows.data();
  for (size_t i = 0; i < count; ++i) data[i] = i;
  return rows;
}

/// `source[i]` for each i in `picks`; kNoRow stays kNoRow.
inline RowIds pickRows(std::span<const RowId> source, std::span<const RowId> picks) {
  RowIds rows(picks.size());
  std::ranges::transform(picks, rows.data(), [&](RowId pick) { return pick == kNoRow ? kNoRow : source[pick]; });
  return rows;
}

}  // namespace rowrex
