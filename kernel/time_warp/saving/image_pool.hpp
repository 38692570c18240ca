// Memory for the snapshots that are too large to leave in the step log until their epoch ends.
#pragma once

#include <simwarp/detail/lp/memory/run_arena.hpp>
#include <simwarp/detail/lp/memory/size_class.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>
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
    const std::size_t capacity = size_of_class(class_of_size(size));
    bytes_ += capacity;
    const auto fitting = std::find_if(spare_.rbegin(), spare_.rend(),
                                      [&](const Image& image) { return image.capacity == capacity; });
    if (fitting == spare_.rend()) {
      free_spares(capacity);  // those of the wrong sizes must not pile up
      return {static_cast<std::byte*>(RunArena::allocate(capacity)), capacity};
    }
    const Image image = std::exchange(*fitting, spare_.back());
    spare_.pop_back();
    return image;
  }

  /// Leaves `image` empty. It is kept, since the allocator would hand it back to the system.
  void give_back(Image& image) {
    if (image.capacity > 0) spare_.push_back(image);
    bytes_ -= std::exchange(image, {}).capacity;
  }

  void free_spares(std::size_t wanted = SIZE_MAX) {
    for (std::size_t freed = 0; freed < wanted && !spare_.empty(); spare_.pop_back()) {
      freed += spare_.back().capacity;
      RunArena::deallocate(spare_.back().bytes);
    }
  }

  /// Of the images that are out.
  std::size_t bytes() const { return bytes_; }

 private:
  std::vector<Image> spare_;
  std::size_t bytes_ = 0;
};

}  // namespace simwarp::detail
