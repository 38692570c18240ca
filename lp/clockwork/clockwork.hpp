// What device automata and components share: a tree of named parts, stepped by one Simula process.
#pragma once

#include <simwarp/detail/lp/clockwork/exchange.hpp>
#include <simwarp/detail/lp/process/procedure.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace simwarp::layer_detail {

class Clockwork;

/// Parts point to each other, so they are neither copied nor moved, and all live as long as the run.
class Part {
 public:
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;
  virtual ~Part();

  const std::string& name() const { return name_; }

  /// The names from the head down to this part, joined by '/'.
  std::string path() const;

 protected:
  Part(std::shared_ptr<Clockwork> clockwork, std::string name);
  Part(const Part& parent, std::string name);

 private:
  friend Clockwork& clockwork_of(const Part& part) { return *part.clockwork_; }
  friend const Part* parent_of(const Part& part) { return part.parent_; }

  std::shared_ptr<Clockwork> clockwork_;
  const Part* parent_ = nullptr;
  std::string name_;
};

/// Counts what one device or process does while the clock all but stands still.
class PileUp {
 public:
  std::int64_t add(Time now) {
    // A model that chatters can still push the clock on by its last bit, so an instant has some width.
    if (now - since_ > 1e-9 * now) {
      since_ = now;
      count_ = 0;
    }
    return ++count_;
  }

 private:
  Time since_ = 0;
  std::int64_t count_ = 0;
};

class Clockwork : public Process {
 public:
  /// The LP's handlers keep it for as long as the LP lives.
  template <class Derived, class Channel>
  static std::shared_ptr<Clockwork> make(const std::string& head) {
    std::shared_ptr<Clockwork> made = std::make_shared<Derived>();
    made->install(head, [&] {
      on<Greeting<Channel>>([made](const Greeting<Channel>& greeting, LpId sender) {
        made->exchange.greet(sender, greeting.name, greeting.type, greeting.number, greeting.delay);
      });
    });
    return made;
  }

  /// The part and element at work, so that the kernel's report of any exception names them.
  std::string name() const override;

  /// Something has come from outside: the present step ends, once the caller has given up control.
  void end_step_soon();

  /// Takes, within the call, the steps that are due and those that bring the data up to time().
  void catch_up();

  void require_unstarted(const Part& changed) const;
  void require_own(const Part& part) const;
  void require_whole() const;
  void limit_pile_up(std::int64_t limit);

  Exchange exchange{[this] { end_step_soon(); }};

 protected:
  virtual void start() = 0;

  /// Takes all the steps that end now, and sets `wake_at_`.
  virtual void advance() = 0;

  /// Whether data changes in the course of the present step.
  virtual bool is_continuous() const = 0;

  bool started() const { return started_; }
  bool busy() const { return busy_; }
  void count(PileUp& pile_up, Time now) const {
    if (pile_up.add(now) > pile_up_limit_) refuse_pile_up();
  }
  void blame(const Part* part, const std::string* element = nullptr) {
    blamed_ = part;
    blamed_element_ = element;
  }

  Time step_began_ = 0;
  Time wake_at_ = 0;
  bool cut_short_ = false;

 private:
  friend class Part;

  Task body() override;
  void install(const std::string& head, const std::function<void()>& add_handler);
  void work();
  [[noreturn]] void refuse_pile_up() const;

  std::string head_name_;
  std::string lost_part_;
  const Part* blamed_ = nullptr;
  const std::string* blamed_element_ = nullptr;
  std::int64_t pile_up_limit_ = 100'000;
  bool started_ = false;
  bool busy_ = false;
  bool whole_ = true;
};

}  // namespace simwarp::layer_detail
