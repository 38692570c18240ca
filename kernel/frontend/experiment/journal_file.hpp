// The end of a journal, to which lines are added. Those that the disk has no room for wait for the next try.
#pragma once

#include <simwarp/detail/kernel/frontend/experiment/long_text.hpp>

#include <string>
#include <string_view>

namespace simwarp::detail {

class JournalFile {
 public:
  /// Makes the file if there is none. Throws InputError.
  explicit JournalFile(std::string path);

  const std::string& path() const { return path_; }

  /// Both take effect in write().
  void add(std::string_view text) { pending_.append(text); }
  void replace_start(std::string text) { new_start_ = std::move(text); }

  /// Returns whether the file has all that was added. If not, errno says why.
  bool write();

  /// Returns whether the disk has all that was written.
  bool sync();

 private:
  std::string path_;
  File file_{nullptr, std::fclose};
  LongText pending_;
  std::string new_start_;
  bool has_synced_folder_ = false;
};

}  // namespace simwarp::detail
