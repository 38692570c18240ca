#include <simwarp/detail/kernel/substrate/cluster/input_lines.hpp>

#include <simwarp/detail/kernel/substrate/cluster/communicator.hpp>
#include <simwarp/detail/kernel/substrate/cluster/opened_input.hpp>
#include <simwarp/detail/lp/memory/context.hpp>
#include <simwarp/detail/lp/memory/input_arena.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace simwarp {
namespace {

bool ends_line(char c) { return c == '\n' || c == '\r'; }

}  // namespace

/// The file is divided into a bounded number of blocks, and a line belongs to the one in which it begins.
class InputLines::Reader {
 public:
  explicit Reader(std::string path) : file(std::move(path)), bytes(file.size()) {
    const std::string start{byte_at(0), byte_at(1), byte_at(2)};
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF"))
      file.refuse("it is UTF-16; save it as UTF-8");
    text_begin_ = start == "\xEF\xBB\xBF" ? 3 : 0;
    constexpr std::int64_t most_blocks = 1 << 16;
    block_bytes_ = std::max(std::ssize(buffer_), bytes / most_blocks + 1);
    lines_before.resize(static_cast<std::size_t>(bytes / block_bytes_) + 2);
  }

  std::int64_t count_lines_in(std::size_t block) {
    const std::int64_t end = std::min(bytes, static_cast<std::int64_t>(block + 1) * block_bytes_);
    std::int64_t lines = 0;
    for (std::int64_t at = first_line_in(block); at < end;) lines += pass_line(at) ? 1 : 0;
    return lines;
  }

  // Only the text is the calling LP's, and no step is abandoned while the rest changes.
  std::string line(std::int64_t wanted) {
    const std::int64_t begin = find(wanted);
    std::string text(static_cast<std::size_t>(next_.offset - 1 - begin), '\0');
    const detail::OutsideHeap reading;
    for (std::int64_t at = begin; char& letter : text) letter = byte_at(at++);
    return text;
  }

  const detail::OpenedInput file;
  const std::int64_t bytes;
  std::vector<std::int64_t> lines_before;  // each block, and the end

 private:
  struct Place {
    std::int64_t line = 0;
    std::int64_t offset = 0;
  };

  char byte_at(std::int64_t offset) {
    if (offset >= bytes) return '\n';
    if (offset < buffered_from_ || offset >= buffered_to_) {
      buffered_from_ = buffered_to_ = offset;
      buffered_to_ += file.read(offset, buffer_);
    }
    return buffer_[static_cast<std::size_t>(offset - buffered_from_)];
  }

  /// Or the end of the block, if none begins in it.
  std::int64_t first_line_in(std::size_t block) {
    if (block == 0) return text_begin_;
    std::int64_t at = static_cast<std::int64_t>(block) * block_bytes_;
    for (const std::int64_t end = at + block_bytes_; at < end && !ends_line(byte_at(at - 1));) ++at;
    return at;
  }

  /// Moves `at` past the line, and returns whether that counts.
  bool pass_line(std::int64_t& at) {
    bool counts = false;
    for (char next = byte_at(at++); !ends_line(next); next = byte_at(at++))
      counts = counts || (next != ' ' && next != '\t');
    return counts;
  }

  /// Returns where the line begins, and leaves `next_` behind it.
  std::int64_t find(std::int64_t wanted) {
    const detail::OutsideHeap reading;
    if (wanted < 0 || wanted >= lines_before.back())
      file.refuse(fmt::format("it has {} lines, so there is no line {}, counting from 0", lines_before.back(),
                              wanted));
    const auto block =
        static_cast<std::size_t>(std::ranges::upper_bound(lines_before, wanted) - lines_before.begin() - 1);
    if (next_.line > wanted || next_.line <= lines_before[block])
      next_ = {lines_before[block], first_line_in(block)};
    for (Place place = next_;; next_ = place) {
      if (place.offset >= bytes) file.refuse_as_changed();
      place.line += pass_line(place.offset) ? 1 : 0;
      if (place.line > wanted) return std::exchange(next_, place).offset;
    }
  }

  std::int64_t text_begin_ = 0;
  std::int64_t block_bytes_ = 0;
  Place next_;
  std::array<char, 16384> buffer_{};
  std::int64_t buffered_from_ = 0;
  std::int64_t buffered_to_ = 0;
};

InputLines::InputLines(const Cluster& cluster, const std::string& path) {
  // Steps fill the reader's buffer, so it must not pass for input.
  const detail::InputArena::Scope in_kernel(detail::InputArena::Phase::kernel);
  cluster.together([&] { reader_ = std::make_shared<Reader>(path); });
  reader_->file.require_same_everywhere(cluster);
  std::vector<std::int64_t>& counts = reader_->lines_before;
  cluster.together([&] {
    const auto first_block_of = [&](int rank) {
      return (counts.size() - 1) * static_cast<std::size_t>(rank) / static_cast<std::size_t>(cluster.size());
    };
    for (std::size_t block = first_block_of(cluster.rank()); block < first_block_of(cluster.rank() + 1);
         ++block)
      counts[block + 1] = reader_->count_lines_in(block);
  });
  if (cluster.size() > 1) {
    MPI_Allreduce(MPI_IN_PLACE, counts.data(), static_cast<int>(counts.size()), MPI_INT64_T, MPI_SUM,
                  detail::Communicator::of(cluster).handle);
  }
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
}

std::int64_t InputLines::size() const { return reader_->lines_before.back(); }

std::string InputLines::operator[](std::int64_t line) const { return reader_->line(line); }

}  // namespace simwarp
