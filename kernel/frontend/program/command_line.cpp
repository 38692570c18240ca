#include <simwarp/detail/kernel/frontend/program/command_line.hpp>

#include <simwarp/detail/lp/base/errors.hpp>
#include <simwarp/detail/lp/memory/input_arena.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>

namespace simwarp::detail {
namespace {

CLI::Option* declare_flag(CLI::App& app, const Flag& flag, const std::string& group) {
  const std::string help = flag.initial.empty() ? flag.help : flag.help + " [" + flag.initial + "]";
  if (flag.placeholder.empty()) return app.add_flag(flag.name, help)->group(group);
  CLI::Option* option = app.add_option(flag.name, help)->expected(1);
  if (!flag.name.starts_with('-'))
    return (flag.repeats ? option->expected(1, -1)->allow_extra_args() : option)->required();
  return option->type_name(flag.placeholder)->take_all()->group(group);
}

}  // namespace

void give(const Flag& flag, std::string_view value) {
  try {
    flag.take(value);
  } catch (const InputError& error) {
    constexpr std::size_t longest_shown = 80;
    throw InputError(flag.name + " '" + std::string(value.substr(0, longest_shown)) + "': " + error.what());
  }
}

CommandLine read_command_line(const std::string& program, const std::string& summary,
                              std::vector<std::string> words, const std::vector<Flag>& own,
                              const std::vector<Flag>& common) {
  CLI::App app(summary, program);
  app.set_help_flag("-h,--help", "Show this help");
  app.set_version_flag("--version", "simwarp " SIMWARP_VERSION, "Show the version of simwarp");
  std::vector<std::pair<const Flag*, const CLI::Option*>> options;
  options.reserve(own.size() + common.size());
  for (const Flag& flag : own) options.emplace_back(&flag, declare_flag(app, flag, "Options"));
  for (const Flag& flag : common) {
    if (app.get_option_no_throw(flag.name) != nullptr) continue;
    options.emplace_back(&flag, declare_flag(app, flag, "Options of every model"));
  }

  try {
    std::reverse(words.begin(), words.end());  // as CLI11 wants them
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return {app.help(), {}};
  } catch (const CLI::CallForVersion& version) {
    return {std::string(version.what()) + '\n', {}};
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see " + program + " --help");
  }

  CommandLine line;
  for (const auto& [flag, option] : options) {
    const bool is_own = option->get_group() == "Options";
    std::vector<std::string> values = option->results();
    if (values.empty()) continue;
    if (!flag->repeats) values = {values.back()};  // so that a script can override what it was given
    {
      // LPs may point to what the program's own flags have read.
      const InputArena::Scope scope(is_own ? InputArena::Phase::work : InputArena::Phase::kernel);
      for (const std::string& value : values) give(*flag, value);
    }
    line.given[flag->name] = std::move(values);
  }
  return line;
}

}  // namespace simwarp::detail
