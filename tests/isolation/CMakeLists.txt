simwarp_test_program(mistaken-model SOURCES mistaken_model.cpp)
simwarp_add_test(mistakes_of_models
  ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/isolation_test.py $<TARGET_FILE:mistaken-model>)
set_tests_properties(mistakes_of_models PROPERTIES SKIP_RETURN_CODE 77)

simwarp_gtest(isolation_tests)
