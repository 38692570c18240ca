option(SIMWARP_SOAK_TESTS "Add the tests that need much memory, and allow all tests an hour" OFF)

find_package(GTest REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# Open MPI needs these in containers and on small machines, and keeps to loopback. Other MPIs ignore them.
set(simwarp_mpi_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_hwloc_base_binding_policy=none
  OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo MPIEXEC=${MPIEXEC_EXECUTABLE})

# simwarp_test_program(NAME SOURCES ... [LIBRARIES ...])
function(simwarp_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  simwarp_compile_options(${name})
  # Test code compiles twice as fast like this, and the library under test stays as users get it.
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE simwarp_internals ${arg_LIBRARIES})
endfunction()

# simwarp_add_test(NAME COMMAND...): any command, with a time-out and what mpirun needs.
function(simwarp_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT $<IF:$<BOOL:${SIMWARP_SOAK_TESTS}>,3600,600> ENVIRONMENT "${simwarp_mpi_environment}")
endfunction()

# simwarp_gtest(NAME [LIBRARIES...]): the *_test.cpp files of the calling folder, as one program and one test.
function(simwarp_gtest name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  simwarp_test_program(${name} SOURCES ${sources} LIBRARIES GTest::gtest_main ${ARGN})
  simwarp_add_test(${name} ${name})
endfunction()

file(GLOB_RECURSE folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM folders ${CMAKE_CURRENT_LIST_FILE})
list(FILTER folders EXCLUDE REGEX "/tests/package/.+/CMakeLists.txt$")
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
