#include <simwarp/detail/kernel/frontend/program/html_page.hpp>

#include <ostream>

namespace simwarp {
namespace detail {

// The build makes these from the files in page/.
extern const std::string_view shared_page_style, shared_page_script, chart_library;

}  // namespace detail

void write_html_page(std::ostream& out, std::string_view title, const PageCode& code,
                     const std::function<void(JsonWriter&)>& write_data) {
  out << R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>)";
  for (const char letter : without_control_characters(title))
    letter == '<' ? out << "&lt;" : letter == '&' ? out << "&amp;" : out << letter;
  out << "</title>\n<style>" << detail::shared_page_style << code.style << R"(</style>
</head>
<body>
<main id="report"><noscript>This report needs JavaScript, but no network.</noscript></main>
<script id="data" type="application/json">)";
  JsonWriter json(out);
  write_data(json.begin_object());
  json.end_object();
  out << "</script>\n<script>\n"
      << detail::chart_library << "</script>\n<script>\n"
      << detail::shared_page_script << code.script << "</script>\n</body>\n</html>\n";
}

}  // namespace simwarp
