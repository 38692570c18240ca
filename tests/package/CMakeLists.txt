if(NOT SIMWARP_INSTALL OR NOT SIMWARP_PROGRAM)
  return()
endif()

foreach(case Installed Fetched Debian)
  string(TOLOWER package_${case} name)
  simwarp_add_test(${name} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py ${case})
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT SIMWARP_BUILD=${PROJECT_BINARY_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped")
endforeach()

# They write the same manifest in the build folder.
set_tests_properties(package_installed package_debian PROPERTIES RESOURCE_LOCK install_manifest)
set_tests_properties(package_fetched PROPERTIES COST 1000)
