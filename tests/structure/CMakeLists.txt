simwarp_add_test(structure ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/structure_test.py ${PROJECT_BINARY_DIR})
