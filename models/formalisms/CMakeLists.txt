file(GLOB sources CONFIGURE_DEPENDS *.cpp)
simwarp_model_library(simwarp_formalisms ${sources})
target_link_libraries(simwarp_formalisms PUBLIC simwarp_line_results)
simwarp_optimise_less(1 simwarp_formalisms)
