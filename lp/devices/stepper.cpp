#include <simwarp/detail/lp/devices/stepper.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/process/logical_process.hpp>
#include <simwarp/detail/lp/process/trace.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace simwarp::layer_detail {
namespace {

void sort_without_repeats(std::vector<std::uint32_t>& numbers) {
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

}  // namespace

std::uint32_t DeviceStepper::enrol(Device& device) {
  devices_.push_back(&device);
  return static_cast<std::uint32_t>(devices_.size() - 1);
}

void DeviceStepper::raise(OutputBase& output) {
  if (!busy()) {
    end_step_soon();
  } else if (!in_algorithm_) {
    throw Error(fmt::format("only an algorithm may send {}, not a timer, an event or an automaton function",
                            output.path()));
  }
  if (!output.outlets_.empty()) sent_on_wire_ = true;
  if (!std::exchange(output.raised_, true)) raised_.push_back(&output);
}

void DeviceStepper::expect(InputBase& input) {
  if (!std::exchange(input.expected_, true)) expected_.push_back(&input);
}

void DeviceStepper::start() {
  for (Device* device : devices_) {
    if (device->elements_.empty()) throw Error(fmt::format("device {} has no element", device->path()));
    for (const Device::Definition& element : device->elements_) {
      const bool can_end = element.kind == Device::Kind::lumped || element.timer || !element.until.empty();
      if (!can_end || element.next != devices::Element() || device->automaton_) continue;
      throw Error(fmt::format("nothing follows element {} of {}: give it then(), or the device an automaton",
                              element.name, device->path()));
    }
    enter(*device, {device, 0}, time());
  }
  ask_timers(time());
}

void DeviceStepper::advance() {
  const Time now = time();
  while (std::exchange(cut_short_, false) || wake_at_ <= now) {
    run_algorithms(now);
    replace_signals();
    switch_finished(now);
    ask_timers(now);
  }
}

devices::Device& DeviceStepper::attend(std::uint32_t number) {
  Device& device = *devices_[number];
  blame(&device, &device.definition().name);
  return device;
}

void DeviceStepper::ask_timers(Time now) {
  using Kind = devices::Timer::Kind;
  step_began_ = now;
  wake_at_ = forever;
  sort_without_repeats(unlocked_);
  std::erase_if(unlocked_, [&](std::uint32_t number) {
    Device& device = attend(number);
    if (device.locked_) return true;
    const devices::Timer timer = device.definition().timer();
    const Time named = timer.moment_.resolve(now);
    if (std::isnan(named)) throw Error("the timer names a time that is not a number (NaN)");
    device.moment_ = std::max(named, now);
    device.ends_ = timer.kind_ != Kind::interrupt;
    if (timer.kind_ == Kind::lock) lock(device, device.moment_);
    wake_at_ = std::min(wake_at_, device.moment_);
    return device.locked_;
  });
  if (!locked_ends_.empty()) wake_at_ = std::min(wake_at_, locked_ends_.begin()->first);
}

void DeviceStepper::run_algorithms(Time now) {
  running_.assign(distributed_.begin(), distributed_.end());
  for (const std::uint32_t number : unlocked_) {
    if (devices_[number]->moment_ <= now) running_.push_back(number);
  }
  for (auto end = locked_ends_.begin(); end != locked_ends_.end() && end->first <= now; ++end) {
    running_.push_back(end->second);
  }
  sort_without_repeats(running_);

  in_algorithm_ = true;
  for (const std::uint32_t number : running_) {
    Device& device = attend(number);
    const bool is_its_moment = device.moment_ <= now;
    const Time length = now - std::exchange(device.last_run_, now);
    sent_on_wire_ = false;
    if (const auto& run = device.definition().algorithm.run_) run(length);
    if (is_its_moment && device.ends_) {
      finished_.push_back(number);
    } else if (is_its_moment || sent_on_wire_) {  // either can bring on another step at this instant
      count(device.pile_up_, now);
    }
  }
  in_algorithm_ = false;
}

void DeviceStepper::replace_signals() {
  blame(nullptr);
  for (OutputBase* output : raised_) {
    output->deliver();
    for (const std::uint32_t outlet : output->outlets_) exchange.mark(outlet);
  }
  exchange.flush();
  for (OutputBase* output : raised_) {
    output->raised_ = false;
    output->drop_message();
  }
  raised_.clear();

  for (InputBase* input : present_) {
    input->present_ = false;
    if (!input->expected_) input->replace_message();
  }
  present_.clear();
  present_.swap(expected_);
  for (InputBase* input : present_) {
    input->present_ = true;
    input->expected_ = false;
    input->replace_message();
  }
}

void DeviceStepper::switch_finished(Time now) {
  for (const InputBase* input : present_) {
    if (is_interrupted(attend(input->device_.number_))) finished_.push_back(input->device_.number_);
  }
  sort_without_repeats(finished_);
  for (const std::uint32_t number : finished_) {
    Device& device = attend(number);
    count(device.pile_up_, now);
    const devices::Element next = successor(device);
    if (device.locked_) locked_ends_.erase({device.moment_, number});
    if (device.definition().kind == Device::Kind::distributed) distributed_.erase(number);
    enter(device, next, now);
  }
  finished_.clear();
}

bool DeviceStepper::is_interrupted(const Device& device) {
  const std::vector<std::uint32_t>& ranks = device.definition().until;
  return std::any_of(ranks.begin(), ranks.end(), [&](std::uint32_t rank) { return device.events_[rank](); });
}

devices::Element DeviceStepper::successor(const Device& device) {
  if (device.definition().next != devices::Element()) return device.definition().next;
  devices::Event highest;
  for (std::uint32_t rank = 0; rank < device.events_.size() && highest == devices::Event(); ++rank) {
    if (device.events_[rank]()) highest = {&device, rank};
  }
  const devices::Element next = device.automaton_(device.current_, highest);
  if (next.device_ != &device) throw Error("the automaton function returned no element of this device");
  return next;
}

void DeviceStepper::enter(Device& device, devices::Element element, Time now) {
  device.current_ = element;
  device.began_ = device.last_run_ = now;
  device.locked_ = false;
  const Device::Definition& definition = device.definition();
  if (detail::context.run->trace) [[unlikely]]
    detail::trace_element(device.path(), definition.name);
  if (definition.kind == Device::Kind::distributed) distributed_.insert(device.number_);
  if (definition.timer) {
    unlocked_.push_back(device.number_);
  } else if (definition.kind == Device::Kind::lumped) {
    lock(device, now);
  } else {
    lock(device, forever);
  }
}

void DeviceStepper::lock(Device& device, Time end) {
  device.locked_ = device.ends_ = true;
  device.moment_ = end;
  if (end < forever) locked_ends_.emplace(end, device.number_);
}

}  // namespace simwarp::layer_detail
