// Text of any length that must wait: all but its end lies in TMPDIR.
#pragma once

#include <simwarp/detail/kernel/substrate/system/temporary_file.hpp>

#include <functional>
#include <string>
#include <string_view>

namespace simwarp::detail {

class LongText {
 public:
  static constexpr std::size_t piece_size = std::size_t{256} << 10;

  /// If no temporary file can be written, the text stays in memory.
  void append(std::string_view text);

  /// In order, and none longer than piece_size.
  void for_each_piece(const std::function<void(std::string_view)>& take) const;

  bool empty() const { return filed_ == 0 && rest_.empty(); }

 private:
  File file_{nullptr, std::fclose};
  std::size_t filed_ = 0;
  std::string rest_;
  bool is_full_ = false;
};

}  // namespace simwarp::detail
