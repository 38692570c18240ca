// Where the kernel allocates during a run, if LPs may be moved or stored.
//
// The unused bytes of an LP's objects often hold old pointers to queues, logs and batches. Here those can be
// told from pointers to a model's own malloc, which must keep an LP where it is. Each size has its own range.
#pragma once

#include <simwarp/detail/lp/base/own_variables.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace simwarp::detail {

class RunArena {
 public:
  /// The arena is in use, or not, while it exists. A model's own code must never allocate here.
  class Use {
   public:
    explicit Use(bool uses) : before_(set_use(uses)) {}
    ~Use() { set_use(before_); }
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;

   private:
    bool before_;
  };

  /// For the calling thread; all others stay with malloc. Returns false if the system refuses the range.
  static bool open();

  /// Returns what it was.
  static bool set_use(bool uses) { return std::exchange(is_in_use_, uses && is_owner_); }

  /// From malloc unless the arena is in use. Throws std::bad_alloc.
  static void* allocate(std::size_t bytes, std::size_t alignment = alignof(std::max_align_t));
  static void deallocate(void* block) noexcept;

  static bool contains(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) - first_address < size_;
  }

 private:
  static constexpr std::uintptr_t first_address = std::uintptr_t{24} << 40;

  static void* take(unsigned size_class);

  static inline std::size_t size_ = 0;
  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local bool is_owner_ = false;
  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local bool is_in_use_ = false;
  static const OwnVariables own_variables_;
};

}  // namespace simwarp::detail
