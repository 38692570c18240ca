// The step of a complex of device automata. It touches only devices that have something to do in it.
#pragma once

#include <simwarp/detail/lp/clockwork/clockwork.hpp>
#include <simwarp/detail/lp/devices/device.hpp>

#include <cstdint>
#include <set>
#include <utility>
#include <vector>

namespace simwarp::layer_detail {

/// Algorithms run when their step ends, as only then is it known whether an arrival has cut it short.
class DeviceStepper final : public Clockwork {
 public:
  static DeviceStepper& of(const Part& part) { return static_cast<DeviceStepper&>(clockwork_of(part)); }

  std::uint32_t enrol(devices::Device& device);
  void raise(OutputBase& output);
  void expect(InputBase& input);

 private:
  using Device = devices::Device;

  void start() override;
  void advance() override;
  bool is_continuous() const override { return !distributed_.empty(); }

  void ask_timers(Time now);
  void run_algorithms(Time now);
  void replace_signals();
  void switch_finished(Time now);

  Device& attend(std::uint32_t number);
  static bool is_interrupted(const Device& device);
  static devices::Element successor(const Device& device);
  void enter(Device& device, devices::Element element, Time now);
  void lock(Device& device, Time end);

  // Devices go by their numbers, which are in the order of construction.
  std::vector<Device*> devices_;
  std::vector<std::uint32_t> unlocked_;
  std::set<std::uint32_t> distributed_;
  std::set<std::pair<Time, std::uint32_t>> locked_ends_;
  std::vector<std::uint32_t> running_;
  std::vector<std::uint32_t> finished_;

  std::vector<OutputBase*> raised_;
  std::vector<InputBase*> expected_;
  std::vector<InputBase*> present_;
  bool in_algorithm_ = false;
  bool sent_on_wire_ = false;
};

}  // namespace simwarp::layer_detail
