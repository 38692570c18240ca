simwarp_model_layer(simwarp_balancing balancing ABOVE simwarp_tables)

# Only these simulate the balances, and so need the line.
file(GLOB trying CONFIGURE_DEPENDS comparison.cpp report.cpp)
get_target_property(sources simwarp_balancing SOURCES)
list(REMOVE_ITEM sources ${trying})
set_target_properties(simwarp_balancing PROPERTIES SOURCES "${sources}")
simwarp_model_library(simwarp_balancing_trials ${trying})
target_link_libraries(simwarp_balancing_trials PUBLIC simwarp_balancing simwarp_line_results)
simwarp_embed(simwarp_balancing_trials simwarp::balancing page_script page.js)
simwarp_optimise_less(1 simwarp_balancing_trials)
