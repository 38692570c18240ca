// Notices when an LP's code changes anything outside that LP, and can put it back for a clean start.
//
// The program's variables, frames and input are compared with how they were when the first LP was made. That
// is done before anything is committed, so what has left the run by then is right. Other code of the program
// runs in a Pause, and may change them. Calls that reach further out are stopped by library_calls.cpp.
#pragma once

#include <simwarp/detail/kernel/population/isolation/memory_watch.hpp>
#include <simwarp/detail/lp/memory/outside_observer.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

#include <array>
#include <ios>
#include <map>
#include <optional>
#include <string>

namespace simwarp::detail {

struct Breach {
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& deed& culprit& clean_until& is_undone;
  }

  std::string deed;      // as in "writes to a file"
  std::string culprit;   // "LP 3, at time 12.5", if that is known
  Time clean_until = 0;  // no earlier step did it
  bool is_undone = false;
};

class IsolationGuard final : public OutsideObserver {
 public:
  struct Settings {
    const void* lowest_frame;  // of the program

    /// If not, steps may copy a shared_ptr and set the format of std::cout: neither outlasts the run.
    bool is_for_rollback;

    /// Steps from this time on are looked at one by one, to find the culprit.
    Time suspects_from = forever;

    /// A breach is then only noted, and the run goes on unwatched.
    bool forgives = false;
  };

  explicit IsolationGuard(const Settings& settings);
  ~IsolationGuard();
  IsolationGuard(const IsolationGuard&) = delete;
  IsolationGuard& operator=(const IsolationGuard&) = delete;

  /// Of this thread's run, or null.
  static IsolationGuard* current() { return static_cast<IsolationGuard*>(outside_observer); }

  /// Whether that has been breached, so that nothing more of it counts. A signal handler may ask.
  static bool run_is_void();

  /// Throws Error if so.
  static void require_intact();

  /// Whether the run goes on after a breach. Anything may then point into its LPs.
  static bool has_forgiven();

  /// The LP's destructor has written to standard output or error. Returns whether that voids the run.
  static bool forbids_late_text(const Lp& lp);

  static bool has_suspects() { return current() != nullptr && current()->suspects_left_ > 0; }

  /// After an LP's code has run, if it has_suspects().
  static void examine(const Lp& lp);

  /// While one exists, the program may change what is watched.
  class Pause {
   public:
    Pause();
    ~Pause();
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;

   private:
    IsolationGuard* guard_ = current();
  };

  /// Around LPs' constructors and destructors. They are never undone, and so may keep copies of a shared_ptr.
  class LifeCycle {
   public:
    LifeCycle();
    ~LifeCycle();
    LifeCycle(const LifeCycle&) = delete;
    LifeCycle& operator=(const LifeCycle&) = delete;
  };

  /// In a Pause: this rank has taken all its steps before `time`.
  void note_committed(Time time);

  /// After the run.
  std::optional<Breach> verdict();

  /// Puts back all that LPs have changed, with the statics that they built. Returns whether that is certain.
  bool undo();

  void pause() noexcept override;
  void resume(bool changes_last) noexcept override;
  bool forbids(const char* deed) noexcept override;

 private:
  struct Format {
    bool operator==(const Format&) const = default;

    std::ios::fmtflags flags;
    std::streamsize precision, width;
    char fill;
  };
  using Formats = std::array<Format, 3>;

  static Formats formats_of_streams();
  static void set_formats(const Formats& formats);

  void begin();
  void watch_input();
  bool look();
  void note_breach(const char* deed, const std::byte* address);
  bool is_breached() const { return deed_ != nullptr || changed_ != nullptr; }

  const Region::Turn turn_;
  const Settings settings_;
  OutsideObserver* const observer_before_;
  MemoryWatch memory_;
  std::map<std::byte*, std::size_t> watched_on_shelves_;
  std::map<std::int32_t*, std::int32_t> owners_added_;  // to each shared_ptr, by constructors and destructors
  Formats formats_ = formats_of_streams();
  Formats formats_before_pause_{};
  const std::size_t destructors_before_;
  bool has_begun_ = false;
  int pauses_ = 0;
  int life_cycles_ = 0;
  std::uint64_t suspects_left_;
  Time clean_until_ = 0;
  const char* deed_ = nullptr;
  const std::byte* changed_ = nullptr;
  std::string culprit_;
};

}  // namespace simwarp::detail
