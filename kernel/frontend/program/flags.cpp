#include <simwarp/detail/kernel/frontend/program/flags.hpp>

#include <simwarp/detail/lp/base/errors.hpp>

namespace simwarp {

void Flags::add(std::string name, bool& value, std::string help) {
  const auto take = [&value](std::string_view text) {
    if (text != "true" && text != "false") throw InputError("it must be true or false");
    value = text == "true";
  };
  flags_.push_back({std::move(name), "", std::move(help), take});
}

void Flags::add(std::string name, double& value, std::string help) {
  const auto take = [&value](std::string_view text) { value = detail::parse_number(text); };
  flags_.push_back({std::move(name), "X", std::move(help), take, detail::number_text(value)});
}

void Flags::add(std::string name, std::string& value, std::string help) {
  const auto take = [&value](std::string_view text) { value = text; };
  flags_.push_back({std::move(name), "TEXT", std::move(help), take, value});
}

void Flags::add(std::string name, std::vector<std::string>& values, std::string help) {
  const auto take = [&values](std::string_view text) { values.emplace_back(text); };
  flags_.push_back({std::move(name), "TEXT", std::move(help), take, "", true});
}

void Flags::add(std::string name, std::string placeholder, std::function<void(std::string_view)> take,
                std::string help) {
  flags_.push_back({std::move(name), std::move(placeholder), std::move(help), std::move(take)});
}

void Flags::add_for_report(std::string name, std::string placeholder,
                           std::function<void(std::string_view)> take, std::string help) {
  add(std::move(name), std::move(placeholder), std::move(take), std::move(help));
  flags_.back().decides_results = false;
}

}  // namespace simwarp
