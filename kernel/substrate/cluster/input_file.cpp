#include <simwarp/detail/kernel/substrate/cluster/input_file.hpp>

#include <simwarp/detail/kernel/substrate/cluster/opened_input.hpp>
#include <simwarp/detail/kernel/substrate/cluster/scratch_memory.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

namespace simwarp {

class InputFile::Pages {
 public:
  explicit Pages(std::string path)
      : file(std::move(path)), is_kept_(static_cast<std::size_t>(file.size() / page_bytes) + 1) {}

  void read(std::int64_t offset, std::span<char> into) {
    while (!into.empty()) {
      fetch(offset / page_bytes);
      const auto start = static_cast<std::size_t>(offset % page_bytes);
      const std::size_t size = std::min(into.size(), page_.size() - start);
      std::copy_n(page_.data() + start, size, into.data());
      into = into.subspan(size);
      offset += static_cast<std::int64_t>(size);
    }
  }

  const detail::OpenedInput file;

 private:
  static constexpr std::int64_t page_bytes = 32 << 10;

  void fetch(std::int64_t number) {
    if (number == number_) return;
    number_ = -1;
    const std::int64_t offset = number * page_bytes;
    auto is_kept = is_kept_[static_cast<std::size_t>(number)];
    if (!is_kept || pread(fileno(copy_.get()), page_.data(), page_.size(), offset) != page_bytes) {
      file.read(offset, page_);
      file.require_unchanged();
      is_kept = copy_ && detail::is_within_file_size_limit(static_cast<std::size_t>(offset + page_bytes)) &&
                pwrite(fileno(copy_.get()), page_.data(), page_.size(), offset) == page_bytes;
    }
    number_ = number;
  }

  detail::File copy_ = detail::open_temporary_file();  // with holes for what has not been read
  std::vector<bool> is_kept_;
  std::vector<char> page_ = std::vector<char>(page_bytes);
  std::int64_t number_ = -1;
};

InputFile::InputFile(const Cluster& cluster, const std::string& path) {
  const ScratchMemory scratch;
  cluster.together([&] { pages_ = std::make_shared<Pages>(path); });
  pages_->file.require_same_everywhere(cluster);
}

std::int64_t InputFile::size() const { return pages_->file.size(); }

// Only the text is the calling LP's, and no step is abandoned while the rest changes.
std::string InputFile::read(std::int64_t offset, std::int64_t bytes) const {
  if (offset < 0 || bytes < 0) pages_->file.refuse(fmt::format("it has no {} bytes at {}", bytes, offset));
  std::string text(static_cast<std::size_t>(std::clamp<std::int64_t>(size() - offset, 0, bytes)), '\0');
  const detail::OutsideHeap reading;
  pages_->read(offset, text);
  return text;
}

}  // namespace simwarp
