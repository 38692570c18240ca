# Models see each other and the installed headers, as users' models do.
simwarp_link(models ${PROJECT_BINARY_DIR}/layers/models/models)

# All models read the same headers, so GCC reads them once. Clang could not share them between levels of -O.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  file(CONFIGURE OUTPUT common_headers.cpp CONTENT "")
  add_library(simwarp_common_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/common_headers.cpp)
  simwarp_compile_options(simwarp_common_headers)
  target_link_libraries(simwarp_common_headers PRIVATE simwarp::simwarp fmt::fmt)
  set_target_properties(simwarp_common_headers PROPERTIES OPTIMIZE_DEPENDENCIES ON)
  target_precompile_headers(simwarp_common_headers PRIVATE <simwarp/simwarp.hpp> <simwarp/experiments.hpp>
    <simwarp/toolkit.hpp> <fmt/format.h> <boost/container/small_vector.hpp> <filesystem> <ranges> <set>)
endif()

function(simwarp_model_options target)
  simwarp_compile_options(${target})
  if(TARGET simwarp_common_headers AND NOT target IN_LIST SIMWARP_UNOPTIMISED_TARGETS)
    target_precompile_headers(${target} REUSE_FROM simwarp_common_headers)
  endif()
endfunction()

# Each folder is a library of its own, so that a test links only the models that it needs.
function(simwarp_model_library name)
  add_library(${name} STATIC ${ARGN})
  simwarp_model_options(${name})
  target_include_directories(${name} PUBLIC ${PROJECT_BINARY_DIR}/layers/models)
  target_link_libraries(${name} PUBLIC simwarp::simwarp fmt::fmt)
  set_property(GLOBAL APPEND PROPERTY simwarp_model_libraries ${name})
endfunction()

# simwarp_model_layer(NAME FOLDER [ABOVE LAYER...] [USES LIBRARY...]): a library that is given only its own
# headers and those of the layers that it stands on. It is one unit, so that its pieces are inlined into each other.
function(simwarp_model_layer name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ABOVE;USES")
  set(view ${PROJECT_BINARY_DIR}/layers/${name})
  simwarp_link(models/${folder} ${view}/models/${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  simwarp_model_options(${name})
  target_include_directories(${name} PUBLIC ${view})
  target_link_libraries(${name} PUBLIC ${arg_ABOVE} simwarp::simwarp fmt::fmt PRIVATE ${arg_USES})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 OPTIMIZE_DEPENDENCIES ON)
  set_property(GLOBAL APPEND PROPERTY simwarp_model_libraries ${name})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER folders EXCLUDE REGEX "/(starter|cli)/CMakeLists.txt$")
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(cli)
