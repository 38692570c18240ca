// The library's own globals and thread_locals that change during a run.
//
// They lie among the program's, where any other change is taken for the model's. So each file that has some
// names them, with a static object of this class.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace simwarp::detail {

class OwnVariables {
 public:
  struct List {
    template <class... Variables>
    void add(const Variables&... variables) {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): a variable may be a pointer
      (places.emplace_back(reinterpret_cast<const std::byte*>(&variables), sizeof(Variables)), ...);
    }

    std::vector<std::span<const std::byte>> places;
  };

  explicit OwnVariables(void (*add_to)(List&)) noexcept;

  static List of_this_thread();

 private:
  void (*add_to_)(List&);
  const OwnVariables* next_;
};

}  // namespace simwarp::detail
