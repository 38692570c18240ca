// Matches the words of a command line with flags. Only its source file sees CLI11.
#pragma once

#include <simwarp/detail/kernel/frontend/program/flags.hpp>

#include <map>
#include <string>
#include <vector>

namespace simwarp::detail {

struct CommandLine {
  std::string answer;  // to --help or --version; nothing is to be run then
  std::map<std::string, std::vector<std::string>, std::less<>> given;
};

/// Hands each flag its values. A model's flag hides a common one of the same name. Throws InputError.
CommandLine read_command_line(const std::string& program, const std::string& summary,
                              std::vector<std::string> words, const std::vector<Flag>& own,
                              const std::vector<Flag>& common);

/// Hands one flag one value. An InputError gets both in front.
void give(const Flag& flag, std::string_view value);

}  // namespace simwarp::detail
