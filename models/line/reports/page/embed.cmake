# Makes OUTPUT, a source file that holds page.html with its style, its scripts and CHART_JS put in.
file(READ ${CMAKE_CURRENT_LIST_DIR}/page.html page)
file(READ ${CHART_JS} library)
string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" library "${library}")
string(REPLACE "/*chart.js*/" "${library}" page "${page}")
foreach(part page.css elements.js flow.js ring.js charts.js gantt.js topics.js page.js)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${part} text)
  string(REPLACE "/*${part}*/" "${text}" page "${page}")
endforeach()
string(REPLACE "/*data*/" ")page\"sv;\nconst std::string_view page_after_data = R\"page(" page "${page}")
file(WRITE ${OUTPUT} "#include <string_view>
namespace simwarp::line {
using namespace std::literals;
extern const std::string_view page_before_data, page_after_data;
const std::string_view page_before_data = R\"page(${page})page\"sv;
}
")
