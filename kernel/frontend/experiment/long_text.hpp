// Text of any length that must wait: all but its end lies in TMPDIR.
#pragma once

#include <simwarp/detail/kernel/substrate/system/temporary_file.hpp>

#include <functional>
#include <memory>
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

  std::size_t size() const { return filed_ + rest_.size(); }

 private:
  File file_{nullptr, std::fclose};
  std::size_t filed_ = 0;
  std::string rest_;
  bool is_full_ = false;
};

/// Makes the text if there is none yet.
void append_to(std::shared_ptr<LongText>& text, std::string_view more);

}  // namespace simwarp::detail
