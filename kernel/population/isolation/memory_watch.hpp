// Finds changes in given ranges of memory, and can undo them.
//
// Small ranges are compared with copies. Large ones are write-protected, and the first write to a page adds
// that page to those that are compared. So a look costs little, however much is watched.
#pragma once

#include <simwarp/detail/kernel/population/isolation/program_memory.hpp>

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace simwarp::detail {

class MemoryWatch {
 public:
  /// It handles SIGSEGV while it exists. A handler that is set up meanwhile must ask takes_fault() first.
  MemoryWatch();
  ~MemoryWatch();
  MemoryWatch(const MemoryWatch&) = delete;
  MemoryWatch& operator=(const MemoryWatch&) = delete;

  /// The ranges that come first are the last to be protected. With `owns_last_page`, nothing else lies there.
  void add(Bytes range, bool owns_last_page = false);

  /// The first changed byte that is not `excused`, or null. A signal handler may call it.
  const std::byte* find_change(bool (*excused)(const std::byte*) = nullptr) const;

  /// Takes each changed word for a count, and adds by how much it has grown.
  void add_growth(std::map<std::int32_t*, std::int32_t>& growth) const;

  /// The changes so far no longer count. restore() undoes them all the same, unless they are `lasting`.
  void accept(bool lasting);

  /// Ends the watch. Returns false if there were too many changes to undo them all.
  bool restore();

  /// Ends the watch, and leaves the memory as it is.
  void lift_protection();

  /// Whether the fault was a write to a protected page, which may now go on.
  static bool takes_fault(const siginfo_t& fault);

 private:
  struct Copy {
    std::byte* original;
    std::string bytes;
  };

  static void handle_fault(int signal, siginfo_t* fault, void* machine);
  void compare(Bytes range);
  bool protect(Bytes pages);
  void open_page(std::byte* page, Bytes range);
  void note_for_undoing(const Copy& copy);

  std::vector<Copy> compared_;
  std::size_t compared_bytes_ = 0;
  std::vector<Bytes> protected_;
  std::vector<Copy> open_pages_;
  std::size_t pages_opened_ = 0;
  std::vector<Copy> accepted_;  // as they were before, from the oldest on
  bool has_lost_track_ = false;
  const void* const thread_;
  struct sigaction handler_before_ {};
};

}  // namespace simwarp::detail
