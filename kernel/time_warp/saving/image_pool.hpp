// Memory for the snapshots that are too large to leave in the step log until their epoch ends.
#pragma once

#include <simwarp/detail/lp/memory/run_arena.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <vector>

namespace simwarp::detail {

class ImagePool {
 public:
  struct Image {
    std::byte* bytes = nullptr;
    std::size_t capacity = 0;  // 0 if it is not the pool's
  };

  ImagePool() = default;
  ~ImagePool() { free_spares(); }
  ImagePool(const ImagePool&) = delete;
  ImagePool& operator=(const ImagePool&) = delete;

  Image take(std::size_t size) {
    const auto fitting = std::find_if(spare_.rbegin(), spare_.rend(), [&](const Image& image) {
      return image.capacity >= size && image.capacity <= 2 * size;
    });
    Image image;
    if (fitting != spare_.rend()) {
      image = *fitting;
      spare_.erase(std::next(fitting).base());
    } else {
      // Few sizes, with room to grow, so that images can be used again.
      const std::size_t unit = std::max<std::size_t>(std::bit_floor(size) / 8, 1);
      image.capacity = (size / unit + 1) * unit;
      image.bytes = static_cast<std::byte*>(RunArena::allocate(image.capacity));
    }
    bytes_ += image.capacity;
    return image;
  }

  /// Leaves `image` empty. A few are kept, since malloc would hand large ones back to the system.
  void give_back(Image& image) {
    if (image.capacity == 0) return;
    constexpr std::size_t most_spare = 4;
    if (spare_.size() == most_spare) {
      RunArena::deallocate(spare_.front().bytes);
      spare_.erase(spare_.begin());
    }
    bytes_ -= image.capacity;
    spare_.push_back(image);
    image = {};
  }

  void free_spares() {
    for (; !spare_.empty(); spare_.pop_back()) RunArena::deallocate(spare_.back().bytes);
  }

  /// Of the images that are out.
  std::size_t bytes() const { return bytes_; }

 private:
  std::vector<Image> spare_;
  std::size_t bytes_ = 0;
};

}  // namespace simwarp::detail
