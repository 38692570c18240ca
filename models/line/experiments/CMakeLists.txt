find_file(SIMWARP_CHART_JS NAMES chart.min.js chart.umd.js chart.umd.min.js
  PATHS /usr/share/javascript/chart.js /usr/share/nodejs/chart.js/dist DOC "Chart.js 3 or 4, for --html" REQUIRED)

file(GLOB page_parts CONFIGURE_DEPENDS page/*.html page/*.css page/*.js)
set(page_text ${CMAKE_CURRENT_BINARY_DIR}/page_text.cpp)
add_custom_command(OUTPUT ${page_text}
  COMMAND ${CMAKE_COMMAND} -DCHART_JS=${SIMWARP_CHART_JS} -DOUTPUT=${page_text}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/page/embed.cmake
  DEPENDS ${page_parts} page/embed.cmake ${SIMWARP_CHART_JS} VERBATIM)
set_source_files_properties(${page_text} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
simwarp_model_library(simwarp_line_experiments ${sources} ${page_text})
target_link_libraries(simwarp_line_experiments PUBLIC simwarp_line PRIVATE nlohmann_json::nlohmann_json)

find_path(XLSXWRITER_INCLUDE_DIR xlsxwriter.h)
find_library(XLSXWRITER_LIBRARY xlsxwriter)
if(XLSXWRITER_INCLUDE_DIR AND XLSXWRITER_LIBRARY)
  target_include_directories(simwarp_line_experiments SYSTEM PRIVATE ${XLSXWRITER_INCLUDE_DIR})
  target_link_libraries(simwarp_line_experiments PRIVATE ${XLSXWRITER_LIBRARY})
  target_compile_definitions(simwarp_line_experiments PRIVATE SIMWARP_HAS_XLSXWRITER)
else()
  message(WARNING "libxlsxwriter was not found, so this build will refuse --xlsx. It still reads workbooks.")
endif()

# None of it is hot.
set_target_properties(simwarp_line_experiments PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(simwarp_line_experiments PRIVATE $<$<CONFIG:Release>:-O1>)
