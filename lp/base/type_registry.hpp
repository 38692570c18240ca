// Numbers for the types that travel, and names for any type.
#pragma once

#include <cstdint>
#include <string>
#include <typeinfo>

namespace simwarp::detail {

std::uint16_t register_type(const std::type_info& type, bool (*comparable)());

/// Whether equal values of the type travel as equal bytes. Padding spoils that, unless it can be cleared.
bool has_comparable_bytes(std::uint16_t id);
std::string type_name(std::uint16_t id);
std::string type_name(const std::type_info& type);

/// What traces and errors call a type of message: without the library's namespaces, and with std::string so.
std::string message_name(std::uint16_t id);

/// Unlike a type's number, it is the same in another build. Unlike type_name(), no two types share it.
std::string lasting_type_name(std::uint16_t id);

}  // namespace simwarp::detail
