#include "tests/simula/interpreter.hpp"

#include <algorithm>
#include <deque>

namespace simula {
namespace {

using namespace simwarp;

class Interpreter : public LogicalProcess {
 public:
  explicit Interpreter(const Script& script) : script_(script), queues_(script.queues) {
    processes_.push_back(&main_process());
    for (std::size_t number = 1; number < script.processes.size(); ++number) {
      processes_.push_back(&performers_.emplace_back(*this, number));
    }
  }

  Task main() override {
    co_await perform(0);
    over_ = true;
  }

  void finish() override { print("case ", script_.name, trace_, over_ ? "" : "\nerror empty"); }

 private:
  struct Performer : Process {
    Performer(Interpreter& owner, std::size_t own) : interpreter(owner), number(own) {}
    Task body() override { return interpreter.perform(number); }

    Interpreter& interpreter;
    std::size_t number;
  };

  Task perform(std::size_t number) {
    const std::vector<Operation>& operations = script_.processes.at(number);
    for (std::size_t index = 0; index <= operations.size(); ++index) {
      trace_ += '\n' + show(time());
      write(std::to_string(number), std::to_string(index));
      write(index < operations.size() ? operations[index][0] : std::string("end"));
      if (index < operations.size()) co_await execute(operations[index]);
    }
  }

  Switch execute(const Operation& operation) {
    const std::string& verb = operation[0];
    if (verb == "hold") return hold(std::stod(operation.at(1)));
    if (verb == "passivate" || (verb == "wait" && operation.at(1) == "none")) {
      if (verb == "wait") current().out();
      return passivate();
    }
    if (verb == "wait") return wait(queue(operation.at(1)));
    if (verb == "now" || verb == "sqs" || verb == "clear" || verb == "queue") {
      execute_without_process(operation);
      return go_on();
    }
    Process* const subject = process(operation.at(1));
    write(show(subject));
    if (verb == "cancel") return cancel(subject);
    if (verb == "activate") return activate(subject, clause(operation));
    if (verb == "reactivate") return reactivate(subject, clause(operation));
    try {
      if (subject != nullptr) execute_on(*subject, operation);
      return go_on();
    } catch (const SchedulingError&) {
      trace_ += "\nerror evtime";
      over_ = true;
      for (Process* each : processes_) {
        if (each != &current()) unschedule(each);
      }
      return passivate();
    }
  }

  static Switch go_on() { return reactivate(current()); }

  void execute_without_process(const Operation& operation) {
    const std::string& verb = operation[0];
    if (verb == "now") {
      write(show(&current()));
    } else if (verb == "sqs") {
      for (Process* each = &current(); each != nullptr; each = each->nextev())
        write(show(each), show(each->evtime()));
    } else if (Head<Process>& set = queue(operation.at(1)); verb == "clear") {
      set.clear();
    } else {
      write(std::to_string(set.cardinal()), show(set.empty()), show(set.first().get()),
            show(set.last().get()));
    }
  }

  void execute_on(Process& subject, const Operation& operation) {
    const std::string& verb = operation[0];
    if (verb == "out") {
      subject.out();
    } else if (verb == "into" || verb == "precede") {
      subject.precede(place(operation.at(2)));
    } else if (verb == "follow") {
      subject.follow(place(operation.at(2)));
    } else if (verb == "state") {
      write(show(subject.idle()), show(subject.terminated()));
    } else if (verb == "evtime") {
      write(show(subject.evtime()));
    } else if (verb == "nextev") {
      write(show(subject.nextev()));
    } else if (verb == "links") {
      write(show(subject.suc<Process>().get()), show(subject.pred<Process>().get()));
    } else {
      throw Error("unknown operation " + verb);
    }
  }

  When clause(const Operation& operation) {
    const std::string& word = operation.at(2);
    if (word == "direct") return direct;
    if (word == "before") return before(process(operation.at(3)));
    if (word == "after") return after(process(operation.at(3)));
    const Time value = std::stod(operation.at(3));
    const Moment moment = word.starts_with("at") ? at(value) : delay(value);
    return word.ends_with("prior") ? moment.prior() : When(moment);
  }

  Process* process(const std::string& word) {
    if (word == "none") return nullptr;
    if (word == "current") return &current();
    if (word[0] == 'f') return queue(word).first().get();
    if (word[0] == 'l') return queue(word).last().get();
    Process* const named = processes_.at(std::stoul(word.substr(1)));
    if (word[0] == 's') return named->suc<Process>().get();
    if (word[0] == 'r') return named->pred<Process>().get();
    return word[0] == 'n' ? named->nextev() : named;
  }

  Head<Process>& queue(const std::string& word) { return queues_.at(std::stoul(word.substr(1))); }

  Linkage* place(const std::string& word) {
    if (word[0] == 'q') return &queue(word);
    return process(word);
  }

  static std::string show(Time value) { return std::to_string(static_cast<long long>(value)); }
  static std::string show(bool value) { return value ? "1" : "0"; }
  std::string show(Process* which) const {
    if (which == nullptr) return "none";
    return 'p' + std::to_string(std::find(processes_.begin(), processes_.end(), which) - processes_.begin());
  }

  template <class... Fields>
  void write(const Fields&... fields) {
    ((trace_ += ' ' + fields), ...);
  }

  const Script& script_;
  std::deque<Head<Process>> queues_;
  std::deque<Performer> performers_;
  std::vector<Process*> processes_;
  std::string trace_;
  bool over_ = false;
};

}  // namespace

std::unique_ptr<LogicalProcess> make_interpreter(const Script& script) {
  return std::make_unique<Interpreter>(script);
}

}  // namespace simula
