// An array for results that are too many to hold: a few megabytes stay in memory, and the rest in TMPDIR.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <type_traits>

namespace simwarp {
namespace detail {

class SpoolPages {
 public:
  SpoolPages(std::size_t items, std::size_t item_bytes);
  ~SpoolPages();
  SpoolPages(SpoolPages&&) noexcept;
  SpoolPages& operator=(SpoolPages&&) noexcept;

  std::size_t size() const;

  /// Valid until the next call.
  void* find(std::size_t item, bool changes) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace detail

/// For use outside LPs, such as in Model::on_record. Its items start as all zero bytes. It is fastest when
/// they are visited roughly in order. If no temporary file can be written, all stay in memory.
template <class T>
  requires std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T>
class Spool {
 public:
  explicit Spool(std::size_t size = 0) : pages_(size, sizeof(T)) {}

  std::size_t size() const { return pages_.size(); }

  /// Both throw Error for an index beyond the end.
  T get(std::size_t index) const {
    T item;
    std::memcpy(static_cast<void*>(&item), pages_.find(index, false), sizeof item);
    return item;
  }
  void set(std::size_t index, const T& item) { std::memcpy(pages_.find(index, true), &item, sizeof item); }

 private:
  detail::SpoolPages pages_;
};

}  // namespace simwarp
