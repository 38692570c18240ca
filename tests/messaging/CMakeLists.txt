simwarp_gtest(messaging_tests simwarp_test_support)

simwarp_add_test(what_cannot_be_sent ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/refusals_test.py
  ${CMAKE_CXX_COMPILER} "-I$<JOIN:$<TARGET_PROPERTY:messaging_tests,INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>")
