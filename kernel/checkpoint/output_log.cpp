#include <simwarp/detail/kernel/checkpoint/output_log.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/message/codec.hpp>

#include <unistd.h>

namespace simwarp::detail {
namespace {

constexpr std::size_t log_block_bytes = std::size_t{1} << 20;
constexpr std::size_t most_unwritten_bytes = std::size_t{64} << 20;

}  // namespace

// The file is a row of blocks, each after its size and checksum.
void OutputLog::read(Prefix prefix, const std::function<void(std::string_view)>& take_block) const {
  const auto refuse = [&] { return Error("'" + path_.string() + "' has been altered"); };
  Prefix found;
  if (prefix == found) return;
  const File file = open_file(path_, "rbe");
  for (std::string block; found.bytes < prefix.bytes;) {
    Prefix header;
    if (std::fread(&header, sizeof header, 1, file.get()) != 1 || header.bytes > prefix.bytes - found.bytes)
      throw refuse();
    block.resize(header.bytes);
    if (std::fread(block.data(), 1, block.size(), file.get()) != block.size() ||
        ByteHash::of(block) != header.checksum)
      throw refuse();
    found = {found.bytes + sizeof header + header.bytes, fold(found.checksum, header.checksum)};
    take_block(block);
  }
  if (found != prefix) throw refuse();
}

bool OutputLog::holds(Prefix prefix) const {
  try {
    read(prefix, [](std::string_view) {});
    return true;
  } catch (const Error&) {
    return false;
  }
}

void OutputLog::replay(Prefix prefix, const std::function<void(const Effect&)>& take) {
  read(prefix, [&](std::string_view block) {
    for (const Effect& effect : decode<std::vector<Effect>>(block)) take(effect);
  });
  closed_ = prefix;
}

void OutputLog::add(const Effect& effect) {
  if (has_gap_) return;
  open_block_.push_back(effect);
  open_bytes_ += sizeof effect + effect.bytes.size();
  if (open_bytes_ < log_block_bytes) return;
  close_block();
  try {
    write_blocks();
  } catch (const Error&) {
    has_gap_ = unwritten_.size() > most_unwritten_bytes;
    if (has_gap_) std::string().swap(unwritten_);
  }
}

void OutputLog::close_block() {
  if (open_block_.empty()) return;
  const std::string block = encode(open_block_);
  const Prefix header{block.size(), ByteHash::of(block)};
  unwritten_.append(encode(header)).append(block);
  closed_ = {closed_.bytes + sizeof header + header.bytes, fold(closed_.checksum, header.checksum)};
  open_block_.clear();
  open_bytes_ = 0;
}

// Whatever an earlier try or an earlier job left behind is cut off first.
void OutputLog::write_blocks() {
  const File file = open_file(path_, "abe");
  const auto written = static_cast<off_t>(closed_.bytes - unwritten_.size());
  const bool is_lost = lseek(fileno(file.get()), 0, SEEK_END) < written;
  if (is_lost || ftruncate(fileno(file.get()), written) != 0)
    throw Error("'" + path_.string() + "' has been altered");
  const bool fits = std::fwrite(unwritten_.data(), 1, unwritten_.size(), file.get()) == unwritten_.size();
  if (!fits || std::fflush(file.get()) != 0) put_on_disk(file.get(), path_);  // which says why not
  unwritten_.clear();
}

Prefix OutputLog::secure() {
  if (has_gap_) throw Error("the disk had no room for the run's output for too long");
  close_block();
  if (closed_.bytes == 0) return closed_;
  write_blocks();
  put_on_disk(open_file(path_, "abe").get(), path_);
  return closed_;
}

}  // namespace simwarp::detail
