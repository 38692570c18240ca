#include <simwarp/detail/lp/base/type_registry.hpp>

#include <boost/core/demangle.hpp>

#include <algorithm>
#include <vector>

namespace simwarp::detail {
namespace {

struct RegisteredType {
  const std::type_info* info;
  bool (*comparable)();  // asked late, as start-up may not have settled it yet
};

std::vector<RegisteredType>& registered_types() {
  static std::vector<RegisteredType> types;
  return types;
}

}  // namespace

std::uint16_t register_type(const std::type_info& type, bool (*comparable)()) {
  registered_types().push_back({&type, comparable});
  return static_cast<std::uint16_t>(registered_types().size() - 1);
}

bool has_comparable_bytes(std::uint16_t id) { return registered_types().at(id).comparable(); }

std::string type_name(std::uint16_t id) { return type_name(*registered_types().at(id).info); }

std::string message_name(std::uint16_t id) {
  std::string name = type_name(id);
  const auto replace = [&name](std::string_view noise, std::string_view plain) {
    for (std::size_t found = 0; (found = name.find(noise)) != std::string::npos;)
      name.replace(found, noise.size(), plain);
  };
  replace(type_name(typeid(std::string)), "std::string");
  replace("simwarp::detail::", "");
  replace("simwarp::", "");
  return name;
}

std::string lasting_type_name(std::uint16_t id) {
  const std::vector<RegisteredType>& types = registered_types();
  const std::string_view name = types.at(id).info->name();
  // Local types of different files may have one name.
  const auto namesakes = std::count_if(types.begin(), types.begin() + id, [&](const RegisteredType& other) {
    return other.info->name() == name;
  });
  return std::string(name).append(static_cast<std::size_t>(namesakes), '\'');
}

std::string type_name(const std::type_info& type) {
  constexpr std::string_view noise = "(anonymous namespace)::";
  std::string name = boost::core::demangle(type.name());
  for (std::size_t found = 0; (found = name.find(noise)) != std::string::npos;)
    name.erase(found, noise.size());
  return name;
}

}  // namespace simwarp::detail
