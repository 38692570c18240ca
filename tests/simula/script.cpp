#include "tests/simula/script.hpp"

#include <simwarp/detail/lp/base/errors.hpp>

#include <fstream>
#include <iterator>
#include <sstream>

namespace simula {

std::vector<Script> read_scripts(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw simwarp::InputError("cannot read " + path);
  std::vector<Script> scripts;
  bool in_process = false;
  for (std::string line; std::getline(file, line);) {
    std::istringstream text(line);
    const Operation words(std::istream_iterator<std::string>{text}, {});
    if (words.empty()) continue;
    if (words[0] == "case" && words.size() == 4) {
      scripts.push_back({words[1], std::stoul(words[3]), {}});
      in_process = false;
    } else if (scripts.empty()) {
      throw simwarp::InputError(path + " must begin with 'case NAME PROCESSES QUEUES'");
    } else if (words[0] == "proc" || words[0] == "trace") {
      in_process = words[0] == "proc";
      if (in_process) scripts.back().processes.emplace_back();
    } else if (in_process) {
      scripts.back().processes.back().push_back(words);
    }
  }
  return scripts;
}

}  // namespace simula
