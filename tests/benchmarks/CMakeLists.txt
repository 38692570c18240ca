# Benchmarks that need more than the simwarp program has. They are optimised as users' models are.
simwarp_test_program(simulated-scaling SOURCES simulated_scaling.cpp clock_check.cpp
  LIBRARIES simwarp_test_support CLI11::CLI11 simwarp_phold simwarp_line_results)
simwarp_test_program(other-workloads SOURCES other_workloads.cpp)
target_compile_options(other-workloads PRIVATE $<$<CONFIG:Release>:-O3>)
simwarp_test_program(isolation-cost SOURCES isolation_cost.cpp)

simwarp_add_test(benchmark_script ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/benchmark_test.py)
simwarp_add_test(benchmark_suite ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/suite_test.py)
set_property(TEST benchmark_script benchmark_suite APPEND PROPERTY ENVIRONMENT SIMWARP=$<TARGET_FILE:simwarp_program>)
