simwarp_add_test(benchmark_script ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/benchmark_test.py)
simwarp_add_test(benchmark_suite ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/suite_test.py)
set_property(TEST benchmark_script benchmark_suite APPEND PROPERTY ENVIRONMENT SIMWARP=$<TARGET_FILE:simwarp_program>)
