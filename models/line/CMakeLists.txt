find_package(tomlplusplus REQUIRED)

simwarp_model_layer(simwarp_line_plant line/plant ABOVE simwarp_tables)
simwarp_model_layer(simwarp_line_input line/input ABOVE simwarp_line_plant USES tomlplusplus::tomlplusplus)
simwarp_model_layer(simwarp_line_layout line/layout ABOVE simwarp_line_plant)
simwarp_model_layer(simwarp_line_loading line/loading ABOVE simwarp_line_input simwarp_line_layout)
simwarp_model_layer(simwarp_line_floor line/floor ABOVE simwarp_line_layout)
simwarp_model_layer(simwarp_line_results line/results ABOVE simwarp_line_floor simwarp_line_loading)
simwarp_model_layer(simwarp_line_questions line/questions ABOVE simwarp_line_results)
simwarp_model_layer(simwarp_line_reports line/reports ABOVE simwarp_line_questions USES nlohmann_json::nlohmann_json)

# A run spends its time on the floor. Only a very large plant takes long to read and lay out.
simwarp_optimise_less(2 simwarp_line_layout simwarp_line_loading)
simwarp_optimise_less(1 simwarp_line_plant simwarp_line_input simwarp_line_results simwarp_line_questions
  simwarp_line_reports)

find_file(SIMWARP_LEAFLET_JS NAMES leaflet.min.js leaflet.js
  PATHS /usr/share/javascript/leaflet /usr/share/nodejs/leaflet/dist DOC "Leaflet 1.7 or later, for --html" REQUIRED)
cmake_path(REPLACE_FILENAME SIMWARP_LEAFLET_JS leaflet.css OUTPUT_VARIABLE leaflet_css)
set(scripts states times plant_charts flow strip ring map_painter map recording causes replay gantt topics answers page)
list(TRANSFORM scripts REPLACE ".+" "reports/page/\\0.js")
simwarp_embed(simwarp_line_reports simwarp::line plant_page_script
  reports/page/leaflet_credit.js ${SIMWARP_LEAFLET_JS} ${scripts})
simwarp_embed(simwarp_line_reports simwarp::line plant_page_style ${leaflet_css} reports/page/plant.css)

find_path(XLSXWRITER_INCLUDE_DIR xlsxwriter.h)
find_library(XLSXWRITER_LIBRARY xlsxwriter)
if(XLSXWRITER_INCLUDE_DIR AND XLSXWRITER_LIBRARY)
  target_include_directories(simwarp_line_reports SYSTEM PRIVATE ${XLSXWRITER_INCLUDE_DIR})
  target_link_libraries(simwarp_line_reports PRIVATE ${XLSXWRITER_LIBRARY})
  target_compile_definitions(simwarp_line_reports PRIVATE SIMWARP_HAS_XLSXWRITER)
else()
  message(WARNING "libxlsxwriter was not found, so this build will refuse --xlsx. It still reads workbooks.")
endif()
