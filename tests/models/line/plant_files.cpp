#include "tests/models/line/plant_files.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace simwarp::line::testing {

ScratchFolder::ScratchFolder() : path_(std::filesystem::temp_directory_path() / "simwarp-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw Error("cannot make a scratch folder");
}

ScratchFolder::~ScratchFolder() { std::filesystem::remove_all(path_); }

std::string ScratchFolder::write(const std::string& name, const std::string& text) const {
  const std::filesystem::path file = path_ + '/' + name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << text;
  return file;
}

LoadedPlant load_files(const std::string& table, const std::string& study, const NamedFiles& more) {
  const ScratchFolder folder;
  for (const auto& [name, text] : more) folder.write(name, text);
  const std::string table_file = folder.write("line.csv", table);
  if (study.empty()) return load_plant(table_file);
  return load_plant(
      folder.write("study.toml", (table.empty() ? "" : "[line]\nstations = 'line.csv'\n") + study));
}

std::string refusal_of(const std::string& table, const std::string& study, const NamedFiles& more) {
  try {
    load_files(table, study, more);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace simwarp::line::testing
