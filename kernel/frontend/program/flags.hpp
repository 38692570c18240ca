// The flags that a model adds to the common ones.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace simwarp {
namespace detail {

struct Flag {
  std::string name;
  std::string placeholder;  // empty for a switch
  std::string help;
  std::function<void(std::string_view)> take;
  std::string initial;
  bool repeats = false;
  bool decides_results = true;
};

std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most);
double parse_number(std::string_view text);
std::string number_text(double value);

}  // namespace detail

/// A name is `--like-this`, or `FILE` for a required word without a flag. The variables must outlive run(),
/// and the values that they hold now are the defaults.
class Flags {
 public:
  /// A switch, which takes no value.
  void add(std::string name, bool& value, std::string help);

  void add(std::string name, double& value, std::string help);
  void add(std::string name, std::string& value, std::string help);

  /// It may be given several times. Named `FILE`, it takes one or more words without a flag.
  void add(std::string name, std::vector<std::string>& values, std::string help);

  template <std::integral Integer>
  void add(std::string name, Integer& value, std::string help) {
    using Limits = std::numeric_limits<Integer>;
    constexpr auto most = std::in_range<std::int64_t>(Limits::max())
                              ? static_cast<std::int64_t>(Limits::max())
                              : std::numeric_limits<std::int64_t>::max();
    const auto take = [&value](std::string_view text) {
      value = static_cast<Integer>(detail::parse_integer(text, Limits::min(), most));
    };
    flags_.push_back({std::move(name), "N", std::move(help), take, std::to_string(value)});
  }

  /// For values of any other kind. `take` throws InputError to say what would be right. A flag with the
  /// placeholder FILE may change without spoiling a journal.
  void add(std::string name, std::string placeholder, std::function<void(std::string_view)> take,
           std::string help);

  /// The same for a flag that shapes a report and no run, so that journals and checkpoints ignore it.
  void add_for_report(std::string name, std::string placeholder, std::function<void(std::string_view)> take,
                      std::string help);

 private:
  friend class Session;
  std::vector<detail::Flag> flags_;
};

}  // namespace simwarp
