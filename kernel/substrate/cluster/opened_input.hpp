// An input file that several ranks read parts of.
#pragma once

#include <simwarp/detail/kernel/substrate/cluster/cluster.hpp>
#include <simwarp/detail/kernel/substrate/system/temporary_file.hpp>

#include <cstdint>
#include <ctime>
#include <span>
#include <string>
#include <string_view>

namespace simwarp::detail {

/// All throw InputError.
class OpenedInput {
 public:
  explicit OpenedInput(std::string path);

  /// Collective.
  void require_same_everywhere(const Cluster& cluster) const;

  std::int64_t size() const { return size_; }

  /// Returns how many bytes it got, which is fewer only at the end.
  std::int64_t read(std::int64_t offset, std::span<char> into) const;

  void require_unchanged() const;

  /// From now on, in place of the file.
  void read_from(File copy) { file_ = std::move(copy); }

  [[noreturn]] void refuse(std::string_view reason) const;
  [[noreturn]] void refuse_as_changed() const { refuse("it has changed since it was opened"); }

 private:
  std::string path_;
  File file_{nullptr, std::fclose};
  std::int64_t size_ = 0;
  std::timespec modified_{};
};

}  // namespace simwarp::detail
