simwarp_add_test(manual_links ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/links_test.py)
