# Models see each other and the installed headers, as users' models do.
simwarp_link(models ${PROJECT_BINARY_DIR}/layers/models/models)

# Each folder is a library of its own, so that a test links only the models that it needs.
function(simwarp_model_library name)
  add_library(${name} STATIC ${ARGN})
  simwarp_compile_options(${name})
  target_include_directories(${name} PUBLIC ${PROJECT_BINARY_DIR}/layers/models)
  target_link_libraries(${name} PUBLIC simwarp::simwarp fmt::fmt)
  set_property(GLOBAL APPEND PROPERTY simwarp_model_libraries ${name})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER folders EXCLUDE REGEX "/(starter|cli)/CMakeLists.txt$")
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(cli)
