// Stands between an LP's code and those functions of the C library whose effects no rollback undoes.
#pragma once

namespace simwarp::detail {

/// Before a run, so that no step or signal handler has to. Calling it also makes the linker keep this file.
void find_library_calls();

}  // namespace simwarp::detail
