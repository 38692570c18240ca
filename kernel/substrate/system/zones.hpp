// What LPs point to outside themselves, and whether another process has the same there.
//
// The memory that processes can have alike is divided into zones: the code, the program's part of the stack,
// the variables of each library, and the shelves of the input arena. An LP can go wherever the zones that it
// points into have the same fingerprints. Any word may be a pointer, so the scan errs only towards staying.
#pragma once

#include <simwarp/detail/lp/memory/input_arena.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

namespace simwarp::detail {

struct Zones {
  static constexpr std::size_t code = 0;
  static constexpr std::size_t stack = 1;
  static constexpr std::size_t elsewhere = 2;  // memory from malloc or mmap, which is never known to be alike
  static constexpr std::size_t libraries = 3;
  static constexpr std::size_t first_variables = 4;
  static constexpr std::size_t first_shelf = 32;
  static constexpr std::size_t count = first_shelf + InputArena::shelves;

  using Set = std::bitset<count>;
  using Fingerprints = std::array<std::uint64_t, count>;

  /// As they are now in this process. That of some variables covers which of their statics LPs have built.
  static Fingerprints fingerprints();

  static bool holds_variables(std::size_t zone) { return zone >= first_variables && zone < first_shelf; }

  /// Those with a static that no constructor reaches, and that a later job would therefore lack.
  static Set built_by_steps();

  /// Goes on after "it points to".
  static std::string describe(std::size_t zone);
};

class PointerScan {
 public:
  PointerScan();

  /// Adds the zones that the LP or its messages point into.
  void scan(const Lp& lp, std::span<const Event* const> messages, Zones::Set& zones);
  void scan(const void* bytes, std::size_t size, Zones::Set& zones);

 private:
  static constexpr std::size_t stale = SIZE_MAX;

  struct Range {
    std::uintptr_t begin;
    std::uintptr_t end;
    std::size_t zone;
  };

  static const Range* find(const std::vector<Range>& ranges, std::uintptr_t address);
  static std::vector<Range> read_mappings();
  std::size_t zone_of_unknown(const void* address);

  std::uintptr_t lowest_;    // that is mapped
  std::uintptr_t boundary_;  // of the stack of the thread that made it
  std::vector<Range> known_;
  std::vector<Range> mapped_;  // read when first needed, as that takes as long as a small move
};

}  // namespace simwarp::detail
