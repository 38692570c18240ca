// The network of a rank that is alone.
#pragma once

#include <simwarp/detail/kernel/substrate/system/machine.hpp>
#include <simwarp/detail/kernel/substrate/transport/transport.hpp>

#include <stdexcept>

namespace simwarp::detail {

class LoneTransport final : public Transport {
 public:
  int rank() const override { return 0; }
  int size() const override { return 1; }
  int ranks_on_this_machine() const override { return 1; }
  bool all_are_near() const override { return true; }

  void send(int /*rank*/, std::string_view /*batch*/) override { throw std::logic_error("no other rank"); }
  std::string_view receive() override { return {}; }

  void start_sum(const Vote& own) override { own_ = own; }
  const Vote* sum() override { return &own_; }

  double clock() override { return wall_clock(); }
  void idle(double /*seconds*/) override {}

 private:
  Vote own_;
};

}  // namespace simwarp::detail
