// A pointer to a process that becomes null when the process ends, and takes no memory of its own.
#pragma once

#include <simwarp/detail/lp/process/process.hpp>

#include <cstdint>

namespace simwarp::detail {

/// The ties of a process form a ring: its annex, then its claims, and then its joiners in order of arrival.
class Tie {
 public:
  enum class Kind : std::uint8_t { annex, claim, joiner };

  explicit Tie(Kind kind) : kind_(kind) {}
  Tie(const Tie& other) : kind_(other.kind_) { tie_to(other.process_); }
  Tie& operator=(const Tie& other) {
    if (this != &other) tie_to(other.process_);
    return *this;
  }
  ~Tie() { untie(); }

  Process* process() const { return process_; }

  /// A terminated process counts as none.
  void tie_to(Process* process) {
    untie();
    if (process == nullptr || process->terminated()) return;
    process_ = process;
    Tie*& first = process->first_tie_;
    if (first == nullptr) [[likely]] {
      first = next_ = previous_ = this;
      return;
    }
    const bool is_behind_annex = kind_ == Kind::claim && first->kind_ == Kind::annex;
    next_ = is_behind_annex ? first->next_ : first;
    previous_ = next_->previous_;
    next_->previous_ = previous_->next_ = this;
    if (kind_ <= Kind::claim && !is_behind_annex) first = this;
  }

  void untie() noexcept {
    if (process_ == nullptr) return;
    Tie*& first = std::exchange(process_, nullptr)->first_tie_;
    if (first == this) first = next_ != this ? next_ : nullptr;
    next_->previous_ = previous_;
    previous_->next_ = next_;
  }

  static Tie* annex_of(const Process& process) {
    Tie* const first = process.first_tie_;
    return first != nullptr && first->kind_ == Kind::annex ? first : nullptr;
  }

  static bool has_claim(const Process& process) {
    const Tie* const annex = annex_of(process);
    const Tie* const tie = annex != nullptr ? annex->next_ : process.first_tie_;
    return tie != nullptr && tie->kind_ == Kind::claim;
  }

  template <class Visit>
  static void for_each_claim(const Process& process, Visit visit) {
    for (const Tie* tie = process.first_tie_; tie != nullptr;) {
      if (tie->kind_ == Kind::claim) visit(*tie);
      tie = tie->next_ != process.first_tie_ ? tie->next_ : nullptr;
    }
  }

  /// The process has terminated.
  static void cut_all(Process& process) noexcept;

 private:
  Process* process_ = nullptr;
  Tie* next_;
  Tie* previous_;
  Kind kind_;
};

/// The tie of a wait that the end of the process stirs.
struct Joiner : Tie {
  Joiner() : Tie(Kind::joiner) {}

  Wait* wait = nullptr;  // null until the wait begins
};

}  // namespace simwarp::detail
