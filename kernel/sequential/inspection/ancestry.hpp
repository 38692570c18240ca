// Records of which each names an earlier one. A run may make too many for memory, so they lie in a file.
#pragma once

#include <simwarp/detail/kernel/substrate/system/temporary_file.hpp>
#include <simwarp/detail/lp/base/errors.hpp>

#include <unistd.h>

#include <cstdint>
#include <vector>

namespace simwarp::detail {

inline constexpr std::uint64_t no_record = UINT64_MAX;

/// Both functions throw Error if the file fails.
template <class Record>
class Ancestry {
 public:
  /// Returns its number.
  std::uint64_t add(const Record& record) {
    if (newest_.size() == block) write_block();
    newest_.push_back(record);
    return written_ + newest_.size() - 1;
  }

  /// It is quick for numbers that fall.
  Record at(std::uint64_t number) {
    if (number >= written_) return newest_[number - written_];
    if (number / block != block_read_) {
      read_.resize(block);
      block_read_ = number / block;
      if (pread(fileno(file_.get()), read_.data(), block_bytes,
                static_cast<off_t>(block_read_) * block_bytes) != block_bytes)
        refuse();
    }
    return read_[number % block];
  }

 private:
  static constexpr std::size_t block = 4096;
  static constexpr ssize_t block_bytes = block * sizeof(Record);

  void write_block() {
    if (!file_) file_ = open_temporary_file();
    if (!file_ || !is_within_file_size_limit((written_ + block) * sizeof(Record)) ||
        pwrite(fileno(file_.get()), newest_.data(), block_bytes,
               static_cast<off_t>(written_ * sizeof(Record))) != block_bytes)
      refuse();
    written_ += block;
    newest_.clear();
  }

  [[noreturn]] static void refuse() {
    throw Error("--why and --parallelism need room for the run's steps in the temporary folder (TMPDIR)");
  }

  File file_{nullptr, std::fclose};
  std::uint64_t written_ = 0;
  std::vector<Record> newest_;
  std::vector<Record> read_;
  std::uint64_t block_read_ = no_record;
};

}  // namespace simwarp::detail
