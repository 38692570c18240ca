#include <simwarp/detail/lp/message/remote.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/message/send.hpp>
#include <simwarp/detail/lp/process/annex.hpp>
#include <simwarp/detail/lp/process/sequencing.hpp>

#include <fmt/format.h>

#include <map>

namespace simwarp {
namespace {

// A key is the hash of a name, or else a serial number.
constexpr std::uint64_t named_key_bit = std::uint64_t{1} << 63;

std::uint64_t key_of_name(std::string_view name) { return detail::fold_text(0, name) | named_key_bit; }

}  // namespace

struct RemoteProcess::Statement {
  std::uint64_t key;
  Verb verb;
  std::int32_t cause;
};

/// The processes of one LP that have addresses.
class RemoteProcess::Directory final : public detail::LpLocal, private detail::Receiver {
 public:
  Directory() : Receiver(detail::type_id<Statement>) {}

  std::uint64_t number(Process& process) {
    if (process.terminated()) return ++last_number_;
    detail::Annex& annex = detail::Annex::of(process);
    if (annex.address == 0) {
      annex.address = ++last_number_;
      Entry& entry = enter(annex.address, process);
      entry.tell = [](detail::Mourner& ended) noexcept {
        const std::uint64_t key = static_cast<Entry&>(ended).annex->address;
        detail::context.lp->local<Directory>().entries_.erase(key);
      };
      annex.mourners.push_back(entry);
    }
    return annex.address;
  }

  void name(Process& process, std::string_view name) {
    if (const Process* owner = living(key_of_name(name)); owner != nullptr && owner != &process) {
      throw SchedulingError(fmt::format("another process is already published as '{}'", name));
    }
    enter(key_of_name(name), process).name = name;
  }

 private:
  struct Entry : detail::Mourner {
    Ref<detail::Annex> annex;
    std::string name;
  };

  Entry& enter(std::uint64_t key, Process& process) {
    Entry& entry = entries_[key];
    if (!process.terminated()) {
      entry.annex = &detail::Annex::of(process);
      detail::context.lp->ensure_scheduler().enrol(process);
    }
    return entry;
  }

  Process* living(std::uint64_t key) const {
    const auto found = entries_.find(key);
    return found != entries_.end() && found->second.annex ? found->second.annex->process : nullptr;
  }

  void take(const detail::Event& event) override {
    const auto statement = detail::message_in<Statement>(event);
    if (statement.key >= named_key_bit && !entries_.contains(statement.key)) refuse_name(event.key.sender);
    Process* const process = living(statement.key);
    if (process == nullptr) return;
    switch (statement.verb) {
      case Verb::activate: return schedule(process);
      case Verb::reactivate: return reschedule(process);
      case Verb::interrupt: return process->interrupt(statement.cause);
    }
  }

  [[noreturn]] void refuse_name(LpId sender) const {
    std::string names;
    for (auto entry = entries_.lower_bound(named_key_bit); entry != entries_.end(); ++entry) {
      if (names.size() < 200) names += " '" + entry->second.name + "'";
    }
    throw SchedulingError(fmt::format("LP {} named a process that this LP has not published; it has{}",
                                      sender, names.empty() ? " none" : names));
  }

  std::map<std::uint64_t, Entry> entries_;
  std::uint64_t last_number_ = 0;
};

RemoteProcess::RemoteProcess(LpId lp, std::string_view name) : lp_(lp), key_(key_of_name(name)) {}

RemoteProcess::RemoteProcess(Process& process)
    : lp_(detail::running_lp().id()), key_(detail::running_lp().local<Directory>().number(process)) {}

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
