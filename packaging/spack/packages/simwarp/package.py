# Untested. It has no download address, so build a checkout: spack dev-build simwarp@main
from typing import Any

from spack.package import CMakePackage, conflicts, depends_on, version


class Simwarp(CMakePackage):  # type: ignore[misc]
    """A parallel optimistic (Time Warp) discrete-event simulator with Simula's processes."""

    has_code = False

    version("main")

    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")
    depends_on("cli11", type="build")
    depends_on("nlohmann-json", type="build")
    depends_on("xxhash", type="build")
    depends_on("boost@1.71: +serialization")
    depends_on("fmt")
    depends_on("metis")
    depends_on("mpi@3:")

    conflicts("%gcc@:11")
    conflicts("%clang@:15")
    conflicts("platform=darwin")
    conflicts("platform=windows")

    def cmake_args(self) -> list[Any]:
        return [
            self.define("SIMWARP_PROGRAM", False),
            self.define("SIMWARP_TESTS", False),
            self.define("CMAKE_UNITY_BUILD", True),
        ]
