# The library: lp/, gvt/ and kernel/.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Boost 1.71 CONFIG REQUIRED COMPONENTS serialization)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_path(METIS_INCLUDE_DIR metis.h REQUIRED)
find_library(METIS_LIBRARY metis REQUIRED)
find_library(GKLIB_LIBRARY GKlib)  # METIS has it built in up to 5.1, and needs it from 5.2
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Static, as it replaces operator new and keeps its context in fast thread-local storage.
add_library(simwarp STATIC)
add_library(simwarp::simwarp ALIAS simwarp)
target_compile_features(simwarp PUBLIC cxx_std_20)
# Fused multiplications would make results depend on the processor, and drawing is inlined into users' code.
target_compile_options(simwarp PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
# The guard of a function-local static is what keeps it out of the heap of the LP that first reaches it.
target_compile_options(simwarp PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fthreadsafe-statics>)
# The linker would otherwise only complain of some relocation. It shows this name, as it cannot find it.
if(NOT CMAKE_POSITION_INDEPENDENT_CODE)
  set(is_shared "$<OR:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>,$<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>>")
  set(is_relocatable "$<BOOL:$<TARGET_PROPERTY:simwarp,POSITION_INDEPENDENT_CODE>>")
  target_link_options(simwarp INTERFACE
    "$<$<AND:${is_shared},$<NOT:$<BUILD_INTERFACE:${is_relocatable}>$<INSTALL_INTERFACE:0>>>:-l:simwarp-replaces-operator-new-so-link-it-into-a-program-and-not-a-shared-library>")
endif()
target_include_directories(simwarp PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
target_link_libraries(simwarp
  PUBLIC Boost::serialization MPI::MPI_CXX
  PRIVATE fmt::fmt Threads::Threads ${METIS_LIBRARY} ${CMAKE_DL_LIBS})
if(GKLIB_LIBRARY)
  target_link_libraries(simwarp PRIVATE ${GKLIB_LIBRARY})
endif()

# What every layer is compiled with.
add_library(simwarp_layer_settings INTERFACE)
target_compile_features(simwarp_layer_settings INTERFACE cxx_std_20)
target_compile_options(simwarp_layer_settings INTERFACE -ffp-contract=off
  $<$<BOOL:$<TARGET_PROPERTY:simwarp,POSITION_INDEPENDENT_CODE>>:-fPIC>)
target_compile_definitions(simwarp_layer_settings INTERFACE SIMWARP_VERSION="${PROJECT_VERSION}")
target_include_directories(simwarp_layer_settings SYSTEM INTERFACE ${METIS_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(simwarp_layer_settings INTERFACE Boost::serialization MPI::MPI_CXX fmt::fmt Threads::Threads)
set_source_files_properties(${PROJECT_SOURCE_DIR}/lp/memory/routing.cpp
  ${PROJECT_SOURCE_DIR}/kernel/population/library_calls.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

include(${CMAKE_CURRENT_LIST_DIR}/layers.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/headers.cmake)
