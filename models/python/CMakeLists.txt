if(NOT SIMWARP_INSTALL OR NOT SIMWARP_PROGRAM)
  return()
endif()
include(GNUInstallDirs)

# Debian's Python looks here under /usr, and the package finds the program from here under any prefix.
install(DIRECTORY simwarp DESTINATION lib/python3/dist-packages PATTERN __pycache__ EXCLUDE)
install(DIRECTORY examples/ DESTINATION ${CMAKE_INSTALL_DATADIR}/simwarp/python PATTERN __pycache__ EXCLUDE)
