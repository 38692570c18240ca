// Where a program's own `new` allocates outside LPs, if those may be moved or stored.
//
// An LP may point into the model's input, so that must lie at the same addresses in every rank and every
// later job. Each phase of the program and each size of block therefore has a shelf of its own, at a fixed
// address, and a block takes the lowest free place there. What the kernel and MPI allocate, which differs
// from rank to rank, lies elsewhere and shifts nothing.
#pragma once

#include <simwarp/detail/lp/base/own_variables.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace simwarp::detail {

class InputArena {
 public:
  enum class Phase : std::uint8_t {
    start,    // up to run()
    work,     // the flags' values, and Program::work
    prepare,  // the model of one run
    statics,  // function-local ones that LPs' constructors reach
    shared,   // Cluster::load_shared()
    piece,    // of that, in a lane
    late,     // function-local statics that steps reach, in a lane whose blocks no two ranks have alike
    kernel,   // none of the arena
  };

  static constexpr std::size_t classes = 128;
  static constexpr std::size_t first_lane = 5 * classes;  // among the shelves
  static constexpr std::size_t lanes = 64;
  static constexpr std::size_t late_lane = first_lane + lanes;
  static constexpr std::size_t shelves = late_lane + 1;

  /// Sets the calling thread's phase while it exists.
  class Scope {
   public:
    explicit Scope(Phase phase);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    Phase before_;
    const void* boundary_before_;
  };

  /// Puts the calling thread in a lane, which no other may be in, while it exists.
  class InLane {
   public:
    explicit InLane(std::size_t lane) { lane_ = lane; }
    ~InLane() { lane_ = lanes; }
    InLane(const InLane&) = delete;
    InLane& operator=(const InLane&) = delete;

   private:
    Scope scope_{Phase::piece};
  };

  /// While one exists no block is given back, so the fingerprints stay those of the start of the run.
  class Freeze {
   public:
    Freeze();
    ~Freeze();
    Freeze(const Freeze&) = delete;
    Freeze& operator=(const Freeze&) = delete;
  };

  /// Before it, all phases use malloc. It reserves the arena's addresses, and puts the calling thread in the
  /// first phase. Returns false if some of them are taken.
  static bool open();

  static bool is_open() { return size_ > 0; }

  static Phase phase() { return phase_; }

  /// Returns the phase that the thread was in.
  static Phase enter(Phase phase);

  /// Null if malloc must do it.
  static void* allocate(std::size_t bytes, std::size_t alignment) {
    return phase_ == Phase::kernel ? nullptr : take(bytes, alignment);
  }
  static void deallocate(void* block) noexcept;

  static bool contains(const void* address) { return offset_of(address) < size_; }
  static std::size_t shelf_of(const void* address) { return offset_of(address) / shelf_size; }

  /// Of the places, sizes and order of making of a shelf's blocks. Processes that run one program and agree
  /// on it have the same objects there. It is 0 for an empty shelf.
  static std::uint64_t fingerprint(std::size_t shelf);

  struct Used {
    std::span<std::byte> bytes;  // up to the end of its last block
    bool holds_statics;          // which LPs have reached; only such a shelf grows during a run
  };

  /// Of each shelf that has ever had a block.
  static std::vector<Used> used();

  /// What one shelf has gained in the shared phase since it was last sealed.
  struct Stretch {
    std::span<std::byte> bytes() const { return {begin_of(shelf) + offset, size}; }

    std::size_t shelf;
    std::size_t offset;
    std::size_t size;
    std::uint64_t fingerprint;
  };

  /// Also adds the runs of their bytes that are in use to `live`.
  static std::vector<Stretch> unsealed(std::vector<std::span<std::byte>>& live);

  /// Its blocks, whether made here or by another process, stay for good.
  static void seal(const Stretch& stretch);

  /// It lies in the arena, where a stale pointer to it does no harm. It is empty if it cannot be had.
  static std::span<std::byte> stack_of_helper(std::size_t number);

  /// The program's own frames lie above this on the stack, and the kernel's below.
  static const void* stack_boundary() { return boundary_; }

 private:
  static constexpr std::uintptr_t first_address = std::uintptr_t{64} << 40;
  static constexpr std::size_t shelf_size = std::size_t{28} << 30;

  static std::size_t offset_of(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) - first_address;
  }
  static std::byte* begin_of(std::size_t shelf);
  static void* take(std::size_t bytes, std::size_t alignment);
  static void give_back(void* block);

  static inline std::size_t size_ = 0;
  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local Phase phase_ = Phase::kernel;
  static inline constinit thread_local std::size_t lane_ = lanes;
  static inline constinit thread_local const void* boundary_ = nullptr;
  static const OwnVariables own_variables_;
};

}  // namespace simwarp::detail
