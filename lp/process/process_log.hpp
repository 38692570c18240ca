// What a traced LP remembers of its living processes.
#pragma once

#include <simwarp/detail/lp/process/lp.hpp>

#include <cstdint>
#include <map>
#include <string>

namespace simwarp::detail {

class ProcessLog : public LpLocal {
 public:
  struct Entry {
    std::uint64_t number = 0;  // in the order of first appearance, since processes of one class share a name
    std::string label;
    Time since = 0;  // when it began to hold or wait
  };

  Entry& of(const Process& process);

  /// "#2 Machine", or only its name if the running LP has no entry for it.
  static std::string label_of(const Process& process);

  std::map<const Process*, Entry> entries;

 private:
  std::uint64_t last_number_ = 0;
};

}  // namespace simwarp::detail
