cmake_minimum_required(VERSION 3.22)
project(starter LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(SIMWARP_GIT_URL "" CACHE STRING "Fetch and build simwarp from here, instead of using an installed one")
set(SIMWARP_GIT_TAG HEAD CACHE STRING "The branch, tag or commit to fetch")

if(SIMWARP_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(simwarp GIT_REPOSITORY ${SIMWARP_GIT_URL} GIT_TAG ${SIMWARP_GIT_TAG})
  FetchContent_MakeAvailable(simwarp)
else()
  find_package(simwarp REQUIRED)
endif()

add_executable(starter main.cpp)
target_link_libraries(starter PRIVATE simwarp::simwarp)
