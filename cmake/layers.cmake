# The library's layers. Each is a target that is given only its own headers and those of the layers that it
# stands on, so an include that points upwards does not compile.

# simwarp_link(FROM TO): makes TO, in the build tree, stand for the file or folder FROM of the source tree.
function(simwarp_link from to)
  cmake_path(GET to PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${from} ${to} SYMBOLIC)
endfunction()

# simwarp_layer(NAME FOLDERS ... [ABOVE LAYER...] [USES LIBRARY...])
function(simwarp_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;ABOVE;USES")
  set(view ${PROJECT_BINARY_DIR}/layers/${name})
  file(REMOVE_RECURSE ${view})
  set(sources)
  foreach(folder IN LISTS arg_FOLDERS)
    simwarp_link(${folder} ${view}/simwarp/detail/${folder})
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
    list(APPEND sources ${found})
  endforeach()

  set(layer simwarp_${name}_layer)
  add_library(${layer} OBJECT ${sources})
  simwarp_compile_options(${layer})
  list(TRANSFORM arg_ABOVE REPLACE ".+" "simwarp_\\0_layer")
  target_include_directories(${layer} PUBLIC ${view})
  target_link_libraries(${layer} PUBLIC ${arg_ABOVE} PRIVATE simwarp_layer_settings ${arg_USES})
  # Most of the compiler's time goes on headers and their templates, so a unity build takes a layer whole.
  set_target_properties(${layer} PROPERTIES OPTIMIZE_DEPENDENCIES ON UNITY_BUILD_BATCH_SIZE 0)
  target_sources(simwarp PRIVATE $<TARGET_OBJECTS:${layer}>)
endfunction()

simwarp_layer(memory FOLDERS lp/base lp/memory)
simwarp_layer(process FOLDERS lp/event lp/process ABOVE memory)
simwarp_layer(message FOLDERS lp/message ABOVE process)
simwarp_layer(statistics FOLDERS lp/statistics lp/drawing ABOVE message)
simwarp_layer(waiting FOLDERS lp/waiting lp/toolkit ABOVE statistics)
simwarp_layer(formalisms FOLDERS lp/clockwork lp/devices lp/components ABOVE waiting)

simwarp_layer(gvt FOLDERS gvt)

simwarp_layer(substrate FOLDERS kernel/substrate ABOVE statistics gvt)
simwarp_layer(population FOLDERS kernel/population ABOVE substrate)
simwarp_layer(checkpoint FOLDERS kernel/checkpoint ABOVE population)
simwarp_layer(sequential FOLDERS kernel/sequential ABOVE checkpoint waiting)
simwarp_layer(time_warp FOLDERS kernel/time_warp ABOVE checkpoint)
simwarp_layer(experiment FOLDERS kernel/frontend/simulate kernel/frontend/experiment
  ABOVE sequential time_warp USES nlohmann_json::nlohmann_json)
simwarp_layer(program FOLDERS kernel/frontend/program ABOVE experiment formalisms
  USES CLI11::CLI11 nlohmann_json::nlohmann_json)
simwarp_optimise_less(1 simwarp_experiment_layer simwarp_program_layer)

# For tests of the library's insides.
add_library(simwarp_internals INTERFACE)
foreach(folder lp gvt kernel)
  simwarp_link(${folder} ${PROJECT_BINARY_DIR}/layers/all/simwarp/detail/${folder})
endforeach()
target_include_directories(simwarp_internals INTERFACE ${PROJECT_BINARY_DIR}/layers/all)
target_link_libraries(simwarp_internals INTERFACE simwarp)
