simwarp_gtest(lp_tests simwarp_test_support)

simwarp_add_test(forgotten_co_await ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/check_warnings.py
  ${CMAKE_CURRENT_SOURCE_DIR}/forgotten_co_await.txt ${CMAKE_CXX_COMPILER}
  "-I$<JOIN:$<TARGET_PROPERTY:lp_tests,INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>")
