# What users can include, laid out in the build tree as it is installed:
#   simwarp/NAME.hpp          the public headers
#   simwarp/detail/...        whatever those include
set(simwarp_include_dir ${PROJECT_BINARY_DIR}/include)
set(simwarp_headers)

set(public kernel/frontend/public)
file(GLOB pending CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/${public} ${PROJECT_SOURCE_DIR}/${public}/*.hpp)
while(pending)
  list(POP_FRONT pending header)
  if(header IN_LIST simwarp_headers)
    continue()
  endif()
  list(APPEND simwarp_headers ${header})
  set(source ${public}/${header})
  if(header MATCHES "^detail/(.*)")
    set(source ${CMAKE_MATCH_1})
  endif()
  simwarp_link(${source} ${simwarp_include_dir}/simwarp/${header})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${PROJECT_SOURCE_DIR}/${source} includes REGEX "^#include <simwarp/")
  list(TRANSFORM includes REPLACE "^#include <simwarp/([^>]+)>.*" "\\1")
  list(APPEND pending ${includes})
endwhile()
