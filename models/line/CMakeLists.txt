find_package(tomlplusplus REQUIRED)

simwarp_model_layer(simwarp_line_plant line/plant ABOVE simwarp_tables)
simwarp_model_layer(simwarp_line_input line/input ABOVE simwarp_line_plant USES tomlplusplus::tomlplusplus)
simwarp_model_layer(simwarp_line_layout line/layout ABOVE simwarp_line_plant)
simwarp_model_layer(simwarp_line_loading line/loading ABOVE simwarp_line_input simwarp_line_layout)
simwarp_model_layer(simwarp_line_floor line/floor ABOVE simwarp_line_layout)
simwarp_model_layer(simwarp_line_results line/results ABOVE simwarp_line_floor simwarp_line_loading)
simwarp_model_layer(simwarp_line_questions line/questions ABOVE simwarp_line_results)
simwarp_model_layer(simwarp_line_reports line/reports ABOVE simwarp_line_questions USES nlohmann_json::nlohmann_json)

# None of these is hot.
foreach(layer questions reports)
  target_compile_options(simwarp_line_${layer} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

find_file(SIMWARP_CHART_JS NAMES chart.min.js chart.umd.js chart.umd.min.js
  PATHS /usr/share/javascript/chart.js /usr/share/nodejs/chart.js/dist DOC "Chart.js 3 or 4, for --html" REQUIRED)
file(GLOB page_parts CONFIGURE_DEPENDS reports/page/*.html reports/page/*.css reports/page/*.js)
set(page_text ${CMAKE_CURRENT_BINARY_DIR}/page_text.cpp)
add_custom_command(OUTPUT ${page_text}
  COMMAND ${CMAKE_COMMAND} -DCHART_JS=${SIMWARP_CHART_JS} -DOUTPUT=${page_text}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/reports/page/embed.cmake
  DEPENDS ${page_parts} reports/page/embed.cmake ${SIMWARP_CHART_JS} VERBATIM)
set_source_files_properties(${page_text} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
target_sources(simwarp_line_reports PRIVATE ${page_text})

find_path(XLSXWRITER_INCLUDE_DIR xlsxwriter.h)
find_library(XLSXWRITER_LIBRARY xlsxwriter)
if(XLSXWRITER_INCLUDE_DIR AND XLSXWRITER_LIBRARY)
  target_include_directories(simwarp_line_reports SYSTEM PRIVATE ${XLSXWRITER_INCLUDE_DIR})
  target_link_libraries(simwarp_line_reports PRIVATE ${XLSXWRITER_LIBRARY})
  target_compile_definitions(simwarp_line_reports PRIVATE SIMWARP_HAS_XLSXWRITER)
else()
  message(WARNING "libxlsxwriter was not found, so this build will refuse --xlsx. It still reads workbooks.")
endif()
