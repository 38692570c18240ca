// What an LP writes to standard output or error. It waits in the outbox, like what print() writes.
#pragma once

#include <simwarp/detail/kernel/population/outlet.hpp>
#include <simwarp/detail/lp/memory/region.hpp>

#include <array>
#include <streambuf>
#include <string_view>

namespace simwarp::detail {

/// Whether the caller is a constructor, a step, finish() or the destructor of an LP, and not of a static.
bool is_code_of_lp();

/// Only for such code.
void hold_text(Outlet::Channel channel, std::string_view text);

/// std::cout, cerr and clog usually write through the C library, where library_calls.cpp holds an LP's text.
/// While one of these exists, the same goes for those that do not.
class HeldStreams {
 public:
  HeldStreams();
  ~HeldStreams();
  HeldStreams(const HeldStreams&) = delete;
  HeldStreams& operator=(const HeldStreams&) = delete;

 private:
  struct Fork : std::streambuf {
    std::streamsize xsputn(const char* text, std::streamsize size) override;
    int_type overflow(int_type letter) override;
    int sync() override { return is_code_of_lp() ? 0 : next->pubsync(); }

    std::ostream* stream = nullptr;
    Outlet::Channel channel = Outlet::Channel::output;
    std::streambuf* next = nullptr;
  };

  const Region::Turn turn_;
  std::array<Fork, 3> forks_;
};

}  // namespace simwarp::detail
