// What only some processes need. It is made on first use, so that a plain process stays one cache line.
#pragma once

#include <simwarp/detail/lp/process/chain.hpp>
#include <simwarp/detail/lp/process/wait.hpp>

#include <cstdint>
#include <list>
#include <memory>

namespace simwarp::detail {

class Components;

/// It is counted, and outlives its process for whoever still refers to it: a safe way to point at a process.
class Annex final : public Link {
 public:
  explicit Annex(Process& owner);
  ~Annex() override;

  /// The process must not be terminated.
  static Annex& of(Process& process);
  static Annex* find(const Process& process);
  static void close(Process& process) noexcept;

  /// `tag`, if not null, lets the sender retract it while it is still undelivered.
  void post(Interrupt interrupt, const void* tag);
  void retract(const void* tag);

  struct Pending {
    Interrupt interrupt;
    const void* tag;
  };

  Process* process;  // null once it has ended
  std::list<Pending> interrupts;
  Chain<Mourner> mourners;
  std::unique_ptr<Components> components;
  std::uint64_t address = 0;

  // For finding deadlocks: what it holds, and what alone can end its wait.
  std::size_t claims = 0;
  const Request* needs = nullptr;
  const Annex* joins = nullptr;
};

}  // namespace simwarp::detail
