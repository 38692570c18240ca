// Scheduling scripts. A file is a series of cases:
//
//   case NAME PROCESSES QUEUES
//   proc I K      for each process (0 is main), followed by its K operations
//   trace L       followed by the L lines that Simula prints
//
// The traces of cases.txt are those that the Simula Standard prescribes, each confirmed by GNU Cim 5.1 or by
// Portable Simula 2.0. interpreter.cpp gives the meaning of the operations.
#pragma once

#include <string>
#include <vector>

namespace simula {

using Operation = std::vector<std::string>;

struct Script {
  std::string name;
  std::size_t queues = 0;
  std::vector<std::vector<Operation>> processes;
};

std::vector<Script> read_scripts(const std::string& path);

}  // namespace simula
