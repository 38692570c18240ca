#include <simwarp/detail/kernel/population/outlet.hpp>

#include <simwarp/detail/kernel/population/isolation/isolation_guard.hpp>
#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/memory/run_arena.hpp>
#include <simwarp/detail/lp/process/trace_row.hpp>

#include <cstring>
#include <iostream>

namespace simwarp::detail {
namespace {

constexpr std::size_t most_waiting_bytes = std::size_t{32} << 10;

constinit thread_local Outlet* outlet_in_use = nullptr;

}  // namespace

Outlet::Outlet(const Options& options, bool is_seen)
    : output_(options.output != nullptr ? *options.output : std::cout),
      trace_(options.trace),
      is_seen_(is_seen) {}

Outlet::Use::Use(Outlet& outlet) : before_(std::exchange(outlet_in_use, &outlet)) {}

Outlet::Use::~Use() { outlet_in_use = before_; }

Outlet* Outlet::in_use() { return outlet_in_use; }

void Outlet::pass(Channel channel, std::string_view bytes, const RecordTakers::Taker* taker) {
  if (to_skip_ > 0) [[unlikely]] {
    --to_skip_;
  } else if (IsolationGuard::current() == nullptr && waiting_ == 0) {
    const RunArena::Use for_model(false);
    deliver({taker, bytes.size(), channel}, bytes);
  } else {
    keep(channel, bytes, taker);
    if (waiting_ >= most_waiting_bytes) flush();
  }
}

void Outlet::keep(Channel channel, std::string_view bytes, const RecordTakers::Taker* taker) {
  const Item item{taker, bytes.size(), channel};
  const std::size_t end = waiting_ + sizeof item + bytes.size();
  if (end > room_.size()) [[unlikely]] {
    const RunArena::Use for_kernel(true);
    room_.resize(end + end / 2);
  }
  char* const place = room_.data() + std::exchange(waiting_, end);
  std::memcpy(place, &item, sizeof item);
  bytes.copy(place + sizeof item, bytes.size());
}

void Outlet::deliver(const Item& item, std::string_view bytes) {
  if (item.channel != Channel::trace || !bytes.empty()) ++delivered_;
  const auto size = static_cast<std::streamsize>(bytes.size());
  switch (item.channel) {
    case Channel::printed:
    case Channel::output:
      output_is_unflushed_ = true;
      output_.write(bytes.data(), size);
      break;
    case Channel::errors: std::cerr.write(bytes.data(), size); break;
    case Channel::trace:
      trace_is_unflushed_ = true;
      if (!std::exchange(trace_has_begun_, true))
        trace_->write(trace_heading.data(), std::ssize(trace_heading));
      trace_->write(bytes.data(), size);
      break;
    case Channel::record: (*item.taker)(bytes); break;
  }
}

void Outlet::begin_trace() {
  if (trace_ != nullptr) keep(Channel::trace, {});
}

void Outlet::flush() {
  if (waiting_ == 0 && !output_is_unflushed_ && !trace_is_unflushed_) return;
  const IsolationGuard::Pause pause;
  IsolationGuard::require_intact();
  const RunArena::Use for_model(false);
  deliver_waiting();
  flush_streams();
}

void Outlet::pass_census(const Model& model, const CensusFigures& figures) {
  const IsolationGuard::Pause pause;
  IsolationGuard::require_intact();
  const RunArena::Use for_model(false);
  deliver_waiting();
  output_is_unflushed_ = true;
  censuses_.call_functions(model, figures, output_);
}

void Outlet::pass_last(Channel channel, std::string_view bytes) {
  deliver_waiting();
  if (channel != Channel::trace || trace_ != nullptr) deliver({nullptr, bytes.size(), channel}, bytes);
}

void Outlet::flush_last() {
  deliver_waiting();
  flush_streams();
}

void Outlet::deliver_waiting() {
  for (std::string_view rest(room_.data(), std::exchange(waiting_, 0)); !rest.empty();) {
    const auto item = decode<Item>(rest);
    deliver(item, rest.substr(sizeof item, item.size));
    rest.remove_prefix(sizeof item + item.size);
  }
}

void Outlet::flush_streams() {
  if (std::exchange(trace_is_unflushed_, false) && !trace_->flush())
    throw Error("the trace could not be written");
  if (std::exchange(output_is_unflushed_, false) && !output_.flush())
    throw Error("the model's output could not be written");
}

void Outlet::start_again() {
  waiting_ = 0;
  to_skip_ = delivered_;
}

}  // namespace simwarp::detail
