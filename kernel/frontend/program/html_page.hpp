// One HTML file that needs no network: data, a script that lays it out, and the charts that all pages share.
#pragma once

#include <simwarp/detail/kernel/frontend/program/formats.hpp>

#include <functional>
#include <iosfwd>
#include <string_view>

namespace simwarp {

struct PageCode {
  /// It finds the page's data in `data`, and may call what page/elements.js and page/charts.js define.
  std::string_view script;
  std::string_view style{};
};

/// The title and the data may hold any text. `write_data` adds members to an object that is open.
void write_html_page(std::ostream& out, std::string_view title, const PageCode& code,
                     const std::function<void(JsonWriter&)>& write_data);

}  // namespace simwarp
