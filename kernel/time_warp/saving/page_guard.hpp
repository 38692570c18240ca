// Incremental state saving for a large LP: its pages are write-protected, and each is copied when a step
// first writes to it.
#pragma once

#include <simwarp/detail/kernel/time_warp/saving/step_log.hpp>
#include <simwarp/detail/lp/memory/heap.hpp>

#include <csignal>
#include <cstddef>
#include <vector>

namespace simwarp::detail {

/// In the step log, followed by the bytes that the page had.
struct SavedPage {
  SavedPage* previous;
  std::byte* address;
};

class PageGuard {
 public:
  /// What a fault costs, with protecting the page again.
  static constexpr double fault_seconds = 5e-6;

  static std::size_t page_size();

  explicit PageGuard(StepLog& step_log) : step_log_(step_log) {}
  ~PageGuard() { lift(); }
  PageGuard(const PageGuard&) = delete;
  PageGuard& operator=(const PageGuard&) = delete;

  /// Protects the whole pages within a span of the LP, and returns them: none if they are few, or if the
  /// system refuses.
  Heap::Span cover(Heap::Span span);

  /// Protects again what has been written to. From now on, what pages held is added to `saved`.
  void watch(SavedPage*& saved);

  /// Writes go unrecorded until the next watch().
  void look_away() { saved_ = nullptr; }

  /// Ends all protection.
  void lift();

  /// Also asks Linux, from 6.1 on, to join the pages into huge ones again.
  void lift_and_mend();

  /// Bytes that leave an LP's images can change unseen, so the guards over them save all and are lifted.
  static void give_up_on(Heap::Span span);

  /// After look_away().
  static void restore(const SavedPage* saved);

  /// Since watch(). Past a quarter of the pages, the rest is copied at once.
  std::size_t faults() const { return faults_; }

 private:
  static void handle_fault(int signal, siginfo_t* info, void* context);

  void open_page(std::byte* page);
  void save_page(std::byte* page);
  void save_all_and_lift();

  StepLog& step_log_;
  SavedPage** saved_ = nullptr;
  std::vector<std::byte*> ranges_;  // their beginnings
  std::vector<std::byte*> open_;
  std::size_t pages_ = 0;
  std::size_t faults_ = 0;
};

}  // namespace simwarp::detail
