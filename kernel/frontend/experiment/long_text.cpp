#include <simwarp/detail/kernel/frontend/experiment/long_text.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

#include <unistd.h>

#include <algorithm>

namespace simwarp::detail {

void LongText::append(std::string_view text) {
  rest_ += text;
  if (rest_.size() < piece_size || is_full_) return;
  if (!file_) file_ = open_temporary_file();
  is_full_ = !file_ || !is_within_file_size_limit(filed_ + rest_.size()) ||
             pwrite(fileno(file_.get()), rest_.data(), rest_.size(), static_cast<off_t>(filed_)) !=
                 std::ssize(rest_);
  if (is_full_) return;
  filed_ += rest_.size();
  std::string().swap(rest_);
}

void LongText::for_each_piece(const std::function<void(std::string_view)>& take) const {
  std::string piece;
  for (std::size_t start = 0; start < filed_; start += piece_size) {
    piece.resize(std::min(piece_size, filed_ - start));
    if (pread(fileno(file_.get()), piece.data(), piece.size(), static_cast<off_t>(start)) !=
        std::ssize(piece))
      throw Error("output could not be read back from the temporary folder (TMPDIR)");
    take(piece);
  }
  for (std::size_t start = 0; start < rest_.size(); start += piece_size)
    take(std::string_view(rest_).substr(start, piece_size));
}

void append_to(std::shared_ptr<LongText>& text, std::string_view more) {
  if (!text) text = std::make_shared<LongText>();
  text->append(more);
}

}  // namespace simwarp::detail
