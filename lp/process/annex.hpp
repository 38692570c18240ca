// What only the processes need that are interrupted, run coroutines or are given a name. It is made on
// first use.
#pragma once

#include <simwarp/detail/lp/process/tie.hpp>
#include <simwarp/detail/lp/process/wait.hpp>

#include <list>
#include <memory>

namespace simwarp::detail {

class Annex final : public Tie {
 public:
  explicit Annex(Process& owner);
  ~Annex();
  Annex(const Annex&) = delete;
  Annex& operator=(const Annex&) = delete;

  /// The process must not be terminated. It owns its annex.
  static Annex& of(Process& process);
  static Annex* find(const Process& process) { return static_cast<Annex*>(annex_of(process)); }

  /// `tag`, if not null, lets the sender retract it while it is still undelivered.
  void post(Interrupt interrupt, const void* tag);
  void retract(const void* tag);

  struct Pending {
    Interrupt interrupt;
    const void* tag;
  };

  std::list<Pending> interrupts;
  std::unique_ptr<Components> components;
  std::unique_ptr<std::string> name;
};

}  // namespace simwarp::detail
