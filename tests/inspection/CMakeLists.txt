simwarp_gtest(inspection_tests simwarp_test_support)

simwarp_test_program(failing-model SOURCES failing_model.cpp)
simwarp_add_test(inspecting_a_program
  ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/inspection_test.py $<TARGET_FILE:failing-model>)
