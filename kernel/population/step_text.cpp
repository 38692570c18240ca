#include <simwarp/detail/kernel/population/step_text.hpp>

#include <simwarp/detail/lp/memory/routing.hpp>
#include <simwarp/detail/lp/process/lp.hpp>

#include <ext/stdio_sync_filebuf.h>

#include <iostream>

namespace simwarp::detail {
namespace {

void set_buffer(std::ostream& stream, std::streambuf* buffer) {
  const std::ios::iostate state = stream.rdstate();
  stream.rdbuf(buffer);
  stream.clear(state);
}

}  // namespace

bool is_code_of_lp() { return context.lp != nullptr && !is_building_static(); }

void hold_text(Outlet::Channel channel, std::string_view text) {
  constexpr std::size_t longest_joined = 1024;
  const auto type = static_cast<std::uint16_t>(channel);
  std::vector<Effect>& effects = context.run->outbox.effects;
  // A stream writes each value by itself.
  if (!effects.empty() && effects.back().kind == Effect::Kind::line && effects.back().type == type &&
      effects.back().bytes.size() < longest_joined) {
    const OutsideHeap outside;
    effects.back().bytes += text;
  } else if (!text.empty()) {
    context.lp->emit(Effect::Kind::line, text, type);
  }
}

HeldStreams::HeldStreams() {
  const std::array<std::ostream*, 3> streams{&std::cout, &std::cerr, &std::clog};
  for (std::size_t place = 0; place < streams.size(); ++place) {
    std::streambuf* const buffer = streams[place]->rdbuf();
    if (buffer == nullptr || dynamic_cast<__gnu_cxx::stdio_sync_filebuf<char>*>(buffer) != nullptr) continue;
    Fork& fork = forks_[place];
    fork.stream = streams[place];
    fork.channel = place == 0 ? Outlet::Channel::output : Outlet::Channel::errors;
    fork.next = buffer;
    set_buffer(*fork.stream, &fork);
  }
}

HeldStreams::~HeldStreams() {
  for (Fork& fork : forks_) {
    if (fork.next != nullptr && fork.stream->rdbuf() == &fork) set_buffer(*fork.stream, fork.next);
  }
}

std::streamsize HeldStreams::Fork::xsputn(const char* text, std::streamsize size) {
  if (!is_code_of_lp()) return next->sputn(text, size);
  hold_text(channel, {text, static_cast<std::size_t>(size)});
  return size;
}

HeldStreams::Fork::int_type HeldStreams::Fork::overflow(int_type letter) {
  if (traits_type::eq_int_type(letter, traits_type::eof())) return traits_type::not_eof(letter);
  const char byte = traits_type::to_char_type(letter);
  return xsputn(&byte, 1) == 1 ? letter : traits_type::eof();
}

}  // namespace simwarp::detail
