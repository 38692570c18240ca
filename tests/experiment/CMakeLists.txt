simwarp_gtest(experiment_tests)

simwarp_test_program(queue-program SOURCES queue_program.cpp)
simwarp_add_test(whole_programs
  ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/program_test.py $<TARGET_FILE:queue-program>)
