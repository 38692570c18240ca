#include <simwarp/detail/kernel/substrate/transport/ring.hpp>

#include <simwarp/detail/kernel/substrate/transport/transport.hpp>
#include <simwarp/detail/lp/memory/prefetch.hpp>

#include <algorithm>
#include <atomic>
#include <bit>

namespace simwarp::detail {
namespace {

struct FrameMark {
  std::uint32_t size;
  std::uint16_t lines;  // never 0
  std::uint16_t more_follows;
};

std::atomic_ref<std::uint64_t> shared_word(char* place) {
  return std::atomic_ref(*reinterpret_cast<std::uint64_t*>(place));
}

constexpr std::size_t frame_length(std::size_t size) {
  return (sizeof(FrameMark) + size + SharedRing::line - 1) / SharedRing::line * SharedRing::line;
}

}  // namespace

bool RingWriter::send(std::string_view batch) {
  if (catch_up()) batch.remove_prefix(write(batch));
  if (!batch.empty()) waiting_.emplace_back(batch);
  return batch.empty();
}

bool RingWriter::catch_up() {
  for (; !waiting_.empty(); waiting_.pop_front(), sent_of_first_ = 0) {
    sent_of_first_ += write(std::string_view(waiting_.front()).substr(sent_of_first_));
    if (sent_of_first_ < waiting_.front().size()) return false;
  }
  return true;
}

std::size_t RingWriter::write(std::string_view rest) {
  std::size_t done = 0;
  while (done < rest.size()) {
    const std::size_t to_the_end = ring_.capacity - (written_ & (ring_.capacity - 1));
    const std::size_t length = std::min({frame_length(rest.size() - done), to_the_end, ring_.capacity / 4});
    if (written_ + length > read_ + ring_.capacity) {
      read_ = shared_word(ring_.memory).load(std::memory_order_acquire);
      if (written_ + length > read_ + ring_.capacity) break;
    }
    char* const frame = ring_.at(written_);
    const std::size_t size = rest.copy(frame + sizeof(FrameMark), length - sizeof(FrameMark), done);
    done += size;
    const FrameMark mark{static_cast<std::uint32_t>(size),
                         static_cast<std::uint16_t>(length / SharedRing::line), done < rest.size()};
    shared_word(frame).store(std::bit_cast<std::uint64_t>(mark), std::memory_order_release);
    written_ += length;
  }
  return done;
}

std::string_view RingReader::receive() {
  for (;; pass_frame()) {
    char* const frame = ring_.at(read_);
    const auto mark = std::bit_cast<FrameMark>(shared_word(frame).load(std::memory_order_acquire));
    if (mark.lines == 0) return {};
    frame_length_ = mark.lines * SharedRing::line;
    prefetch_bytes(frame, std::min<std::size_t>(frame_length_, 1024));
    const std::string_view piece(frame + sizeof mark, mark.size);
    if (mark.more_follows == 0 && pieces_.empty()) return piece;
    pieces_ += piece;
    if (mark.more_follows == 0) {
      pieces_.append(Transport::padding, '\0');
      return {pieces_.data(), pieces_.size() - Transport::padding};
    }
  }
}

void RingReader::release() {
  pass_frame();
  pieces_.clear();
  if (pieces_.capacity() > 4 * ring_.capacity) pieces_.shrink_to_fit();
}

void RingReader::pass_frame() {
  for (const std::uint64_t end = read_ + frame_length_; read_ != end; read_ += SharedRing::line) {
    shared_word(ring_.at(read_)).store(0, std::memory_order_relaxed);
  }
  shared_word(ring_.memory).store(read_, std::memory_order_release);
}

}  // namespace simwarp::detail
