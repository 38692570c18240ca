# `cmake --install`, the files behind find_package(simwarp), and the Debian package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(simwarp_config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/simwarp)

install(TARGETS simwarp EXPORT simwarp-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT simwarp-targets NAMESPACE simwarp:: DESTINATION ${simwarp_config_dir})

foreach(header IN LISTS simwarp_headers)
  file(REAL_PATH ${simwarp_include_dir}/simwarp/${header} source)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${source} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/simwarp/${folder})
endforeach()

configure_package_config_file(cmake/simwarp-config.cmake.in package/simwarp-config.cmake
  INSTALL_DESTINATION ${simwarp_config_dir})
write_basic_package_version_file(package/simwarp-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${simwarp_config_dir})

if(SIMWARP_PROGRAM)
  # On a cluster, the libraries that it was linked with are not on the loader's path.
  set_target_properties(simwarp_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS simwarp_program)
  install(DIRECTORY models/plants DESTINATION ${CMAKE_INSTALL_DATADIR}/simwarp)
endif()
install(DIRECTORY models/starter DESTINATION ${CMAKE_INSTALL_DATADIR}/simwarp PATTERN build EXCLUDE)
install(FILES scripts/chain.slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/simwarp)

# The benchmark finds its modules by a relative path, so that an installation can be moved.
file(RELATIVE_PATH simwarp_way_to_data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/simwarp)
file(CONFIGURE OUTPUT simwarp-benchmark CONTENT [[
#!/usr/bin/env python3
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent / "@simwarp_way_to_data@"))
from benchmarking.command import main

sys.exit(main())
]] @ONLY)
install(PROGRAMS ${PROJECT_BINARY_DIR}/simwarp-benchmark TYPE BIN)
install(DIRECTORY scripts/benchmarking scripts/twins DESTINATION ${CMAKE_INSTALL_DATADIR}/simwarp
  PATTERN __pycache__ EXCLUDE)
install(FILES scripts/make-line scripts/make-works scripts/benchmark.slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/simwarp)

install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(PROJECT_IS_TOP_LEVEL)
  if(MPI_CXX_LIBRARIES MATCHES "mpich")
    set(simwarp_mpi_packages "libmpich-dev, mpich")
  else()
    set(simwarp_mpi_packages "libopenmpi-dev, openmpi-bin")
  endif()
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The simwarp project" CACHE STRING "The maintainer named in the Debian package")
  set(CPACK_PACKAGE_DESCRIPTION
    "A C++20 library for parallel discrete-event simulation on MPI, and a program\nthat simulates assembly lines.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "${simwarp_mpi_packages}, libboost-serialization-dev, libfmt-dev, libmetis-dev")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, g++, make, python3")
  include(CPack)
endif()
