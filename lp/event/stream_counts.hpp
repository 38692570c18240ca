// How many streams of each name an LP has made, so that a further one can be given other numbers.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace simwarp::detail {

/// A hash table, by the hash of a name.
class StreamCounts {
 public:
  /// Returns how many there were before.
  std::uint64_t add(std::uint64_t name);

  void clear();

 private:
  struct Slot {
    std::uint64_t name = 0;
    std::uint64_t count = 0;
  };

  Slot& slot_of(std::uint64_t name);

  std::vector<Slot> slots_;
  std::size_t names_ = 0;
};

/// Those of constructors are kept outside the LPs, once for each run of LPs that make the same. Every rank
/// knows them, as it runs the constructor of each LP that it gets.
class ConstructorStreams {
 public:
  void begin(std::uint32_t lp);
  void end();

  /// Between those two. Returns how many there were before.
  std::uint64_t add(std::uint64_t name);

  std::uint64_t count(std::uint32_t lp, std::uint64_t name) const;

  std::size_t bytes() const { return bytes_; }

 private:
  struct Group {
    std::uint32_t last_lp;
    std::vector<std::uint64_t> names;  // in rising order, with repeats
  };

  std::map<std::uint32_t, Group> groups_;  // by their first LP
  std::size_t bytes_ = 0;
  std::uint32_t lp_ = 0;
  std::vector<std::uint64_t> names_;
  StreamCounts counts_;
};

}  // namespace simwarp::detail
