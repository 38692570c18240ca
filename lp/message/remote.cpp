#include <simwarp/detail/lp/message/remote.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/message/send.hpp>
#include <simwarp/detail/lp/process/sequencing.hpp>

#include <fmt/format.h>

#include <map>

namespace simwarp {
namespace {

// A key is the hash of a name, or else an address on the LP's roster.
constexpr std::uint64_t named_key_bit = std::uint64_t{1} << 63;

std::uint64_t key_of_name(std::string_view name) { return detail::fold_text(0, name) | named_key_bit; }

}  // namespace

struct RemoteProcess::Statement {
  std::uint64_t key;
  Verb verb;
  std::int32_t cause;
};

/// Takes the statements for the processes of one LP, and knows their published names.
class RemoteProcess::Directory final : public detail::LpLocal, private detail::Receiver {
 public:
  Directory() : Receiver(detail::type_id<Statement>) {}

  static std::uint64_t address_of(Process& process) {
    detail::Scheduler& scheduler = detail::running_lp().ensure_scheduler();
    if (!scheduler.takes_remote_statements || process.terminated()) [[unlikely]] {
      Directory& directory = detail::context.lp->local<Directory>();
      scheduler.takes_remote_statements = true;
      if (process.terminated()) return directory.nobody_ += detail::Roster::one_generation;
    }
    if (!detail::Roster::has(process)) scheduler.roster.add(process);
    scheduler.begin_life(process);
    return scheduler.roster.address_of(process);
  }

  void name(Process& process, std::string_view name) {
    if (const Process* owner = living(key_of_name(name)); owner != nullptr && owner != &process) {
      throw SchedulingError(fmt::format("another process is already published as '{}'", name));
    }
    names_[key_of_name(name)] = {address_of(process), std::string(name)};
  }

 private:
  struct Name {
    std::uint64_t address;
    std::string text;
  };

  Process* living(std::uint64_t key) const {
    if (key >= named_key_bit) {
      const auto found = names_.find(key);
      key = found != names_.end() ? found->second.address : 0;
    }
    return detail::context.lp->ensure_scheduler().roster.find(key);
  }

  void take(const detail::Event& event) override {
    const auto statement = detail::message_in<Statement>(event);
    if (statement.key >= named_key_bit && !names_.contains(statement.key)) refuse_name(event.key.sender);
    Process* const process = living(statement.key);
    if (process == nullptr) return;
    detail::Scheduler::prefetch(process);
    switch (statement.verb) {
      case Verb::activate: return schedule(process);
      case Verb::reactivate: return reschedule(process);
      case Verb::interrupt: return process->interrupt(statement.cause);
    }
  }

  [[noreturn]] void refuse_name(LpId sender) const {
    std::string names;
    for (const auto& [key, name] : names_) {
      if (names.size() < 200) names += " '" + name.text + "'";
    }
    throw SchedulingError(fmt::format("LP {} named a process that this LP has not published; it has{}",
                                      sender, names.empty() ? " none" : names));
  }

  std::map<std::uint64_t, Name> names_;
  std::uint64_t nobody_ = 0;  // the last address that was given for a process that had ended
};

RemoteProcess::RemoteProcess(LpId lp, std::string_view name) : lp_(lp), key_(key_of_name(name)) {}

RemoteProcess::RemoteProcess(Process& process)
    : lp_(detail::running_lp().id()), key_(Directory::address_of(process)) {}

void RemoteProcess::post(Verb verb, Moment moment, int cause) const {
  if (key_ != 0) send(lp_, moment, Statement{key_, verb, cause});
}

void publish(Process& process, std::string_view name) {
  detail::running_lp().local<RemoteProcess::Directory>().name(process, name);
}

void schedule(RemoteProcess process, Moment moment) {
  process.post(RemoteProcess::Verb::activate, moment, 0);
}

void reschedule(RemoteProcess process, Moment moment) {
  process.post(RemoteProcess::Verb::reactivate, moment, 0);
}

Switch activate(RemoteProcess process, Moment moment) {
  schedule(process, moment);
  return Switch(true);
}

Switch reactivate(RemoteProcess process, Moment moment) {
  reschedule(process, moment);
  return Switch(true);
}

}  // namespace simwarp
