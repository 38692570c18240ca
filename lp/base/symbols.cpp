#include <simwarp/detail/lp/base/symbols.hpp>

#include <dlfcn.h>
#include <link.h>
#include <boost/core/demangle.hpp>

#include <algorithm>
#include <fstream>
#include <vector>

namespace simwarp::detail {
namespace {

template <class T>
std::vector<T> read_array(std::istream& file, std::uint64_t offset, std::uint64_t bytes) {
  std::vector<T> items(bytes / sizeof(T));
  file.seekg(static_cast<std::streamoff>(offset));
  if (!file.read(reinterpret_cast<char*>(items.data()), std::ssize(items) * std::streamsize{sizeof(T)}))
    items.clear();
  return items;
}

}  // namespace

std::string symbol_at(std::uintptr_t value, unsigned char type, const char* path) {
  std::ifstream file(path, std::ios::binary);
  const auto header = read_array<ElfW(Ehdr)>(file, 0, sizeof(ElfW(Ehdr)));
  if (header.empty()) return {};
  const auto sections =
      read_array<ElfW(Shdr)>(file, header[0].e_shoff, header[0].e_shnum * sizeof(ElfW(Shdr)));
  const auto table = std::ranges::find(sections, ElfW(Word){SHT_SYMTAB}, &ElfW(Shdr)::sh_type);
  if (table == sections.end()) return {};
  for (const ElfW(Sym) & symbol : read_array<ElfW(Sym)>(file, table->sh_offset, table->sh_size)) {
    if (ELF64_ST_TYPE(symbol.st_info) != type || value - symbol.st_value >= symbol.st_size) continue;
    std::string name;
    file.seekg(static_cast<std::streamoff>(sections.at(table->sh_link).sh_offset + symbol.st_name));
    std::getline(file, name, '\0');
    // The name of a plain global is not mangled, but `i` would pass for `int`.
    if (name.starts_with("_Z")) name = boost::core::demangle(name.c_str());
    for (const std::string_view noise : {"(anonymous namespace)::", "[abi:cxx11]"}) {
      for (std::size_t found = 0; (found = name.find(noise)) != std::string::npos;)
        name.erase(found, noise.size());
    }
    return name;
  }
  return {};
}

std::string function_at(const void* address) {
  Dl_info place{};
  link_map* module = nullptr;
  if (dladdr1(address, &place, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) return {};
  const std::uintptr_t value = reinterpret_cast<std::uintptr_t>(address) - module->l_addr;
  return *module->l_name == '\0' ? symbol_at(value, STT_FUNC) : symbol_at(value, STT_FUNC, module->l_name);
}

}  // namespace simwarp::detail
