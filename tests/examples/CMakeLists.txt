if(TARGET simwarp_program)
  simwarp_add_test(examples ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/examples_test.py)
  set_property(TEST examples APPEND PROPERTY ENVIRONMENT SIMWARP=$<TARGET_FILE:simwarp_program>)
endif()
if(SIMWARP_INSTALL AND SIMWARP_PROGRAM)
  simwarp_add_test(tutorial ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/tutorial_test.py)
  set_property(TEST tutorial APPEND PROPERTY ENVIRONMENT
    SIMWARP_BUILD=${PROJECT_BINARY_DIR} CXX=${CMAKE_CXX_COMPILER} CMAKE=${CMAKE_COMMAND})
  set_tests_properties(tutorial PROPERTIES RESOURCE_LOCK install_manifest)
endif()

# The model in the README must compile, and run under Time Warp.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
file(READ ${PROJECT_SOURCE_DIR}/README.md text)
string(REGEX MATCH "```cpp\n([^`]*)```" found "${text}")
file(CONFIGURE OUTPUT readme_model.cpp CONTENT "${CMAKE_MATCH_1}" @ONLY)
simwarp_test_program(readme_model SOURCES ${CMAKE_CURRENT_BINARY_DIR}/readme_model.cpp)
simwarp_add_test(readme_model ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:readme_model> --end 8640)
set_tests_properties(readme_model PROPERTIES PASS_REGULAR_EXPRESSION "stay +[0-9]+.*Time Warp on 2 ranks")

# Each program of these pages must compile, and the pages' commands must print what they show.
foreach(page debugging patterns devices components)
  set(path ${PROJECT_SOURCE_DIR}/docs/models/${page}.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(REGEX MATCHALL "```cpp [a-z]+" openings "${text}")
  list(TRANSFORM openings REPLACE ".* " "" OUTPUT_VARIABLE names)
  foreach(name IN LISTS names)
    string(REGEX MATCH "```cpp ${name}.cpp\n([^`]*)```" found "${text}")
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "${CMAKE_MATCH_1}" @ONLY)
    simwarp_test_program(page_${name} SOURCES ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    set_target_properties(page_${name} PROPERTIES
      OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/programs)
  endforeach()
  simwarp_add_test(${page}_page
    ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/page_test.py ${path} ${CMAKE_CURRENT_BINARY_DIR}/programs)
endforeach()
