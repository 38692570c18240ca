# Builds the texts of pages into a target.

if(CMAKE_SCRIPT_MODE_FILE)
  set(joined "")
  foreach(path IN LISTS FILES)
    file(READ ${path} text)
    string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" text "${text}")
    string(APPEND joined "${text}\n")
  endforeach()
  file(WRITE ${OUTPUT} "#include <string_view>
namespace ${NAMESPACE} {
using namespace std::literals;
extern const std::string_view ${NAME};
const std::string_view ${NAME} = R\"page(${joined})page\"sv;
}
")
  return()
endif()

# simwarp_embed(TARGET NAMESPACE NAME FILE...): defines the string_view NAME as those files, one after another.
function(simwarp_embed target namespace name)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_LIST_DIR}/ REGEX "^[^/]" OUTPUT_VARIABLE files)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DNAMESPACE=${namespace} -DNAME=${name} -DOUTPUT=${output}
      -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM)
  set_source_files_properties(${output} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -Wno-overlength-strings)
  target_sources(${target} PRIVATE ${output})
endfunction()

# A cluster may lack Chart.js, and the library is still of use there.
find_file(SIMWARP_CHART_JS NAMES chart.min.js chart.umd.js chart.umd.min.js
  PATHS /usr/share/javascript/chart.js /usr/share/nodejs/chart.js/dist DOC "Chart.js 3 or 4, for --html")
if(SIMWARP_CHART_JS)
  simwarp_embed(simwarp_program_layer simwarp::detail chart_library chart_credit.js ${SIMWARP_CHART_JS})
elseif(SIMWARP_PROGRAM)
  message(FATAL_ERROR "The program needs Chart.js. Install it, or name its script with -DSIMWARP_CHART_JS=FILE.")
else()
  message(STATUS "Chart.js was not found, so the pages of --html will have tables and no charts")
  simwarp_embed(simwarp_program_layer simwarp::detail chart_library chart_credit.js)
endif()
simwarp_embed(simwarp_program_layer simwarp::detail shared_page_style page.css)
simwarp_embed(simwarp_program_layer simwarp::detail shared_page_script elements.js charts.js)
simwarp_embed(simwarp_program_layer simwarp::detail model_page_script model.js)
