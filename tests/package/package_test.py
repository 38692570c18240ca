"""Uses simwarp as others do: installed, fetched and packaged, always outside the checkout."""
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["SIMWARP_BUILD"])
CACHE = dict(re.findall(r"^(\w+):\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE))
CMAKE = CACHE["CMAKE_COMMAND"]
LAUNCHER = [os.environ["MPIEXEC"], "-n", "2"]


class Outside(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="simwarp package ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *command, timeout=500):
        done = subprocess.run(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              text=True, timeout=timeout)
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}")
        return done.stdout

    def results_of(self, *command):
        self.call(*command, "--json", "results.json", timeout=120)
        return json.loads((self.folder / "results.json").read_text())

    def build_and_run_starter(self, original, *options):
        shutil.copytree(original, self.folder / "starter", ignore=shutil.ignore_patterns("build"))
        self.call(CMAKE, "-S", "starter", "-B", "build", "-G", CACHE["CMAKE_GENERATOR"],
                  f"-DCMAKE_CXX_COMPILER={CACHE['CMAKE_CXX_COMPILER']}",
                  f"-DCMAKE_CXX_FLAGS={CACHE['CMAKE_CXX_FLAGS']} -Wall -Wextra", *options)
        self.assertNotIn("warning", self.call(CMAKE, "--build", "build", "--parallel", "2"))
        alone = self.results_of("build/starter")
        together = self.results_of(*LAUNCHER, "build/starter", "--mode", "optimistic")
        self.assertEqual(together["run"]["ranks"], 2)
        self.assertGreater(together["run"]["events_rolled_back"], 0)
        self.assertEqual(together["run"]["digest"], alone["run"]["digest"])
        self.assertEqual(together["results"], alone["results"])
        # Jackson's theorem: each workshop gets 0.4 / (1 - 0.5) jobs in the mean time that one takes.
        [busy] = [entry for entry in alone["results"]["statistics"] if entry["name"] == "busy"]
        self.assertAlmostEqual(busy["mean"]["mean"], 0.8, delta=0.03)


class Installed(Outside):
    def test_a_moved_installation_runs_the_program_and_builds_the_starter(self):
        self.call(CMAKE, "--install", BUILD, "--prefix", self.folder / "first place")
        prefix = (self.folder / "first place").rename(self.folder / "prefix")

        headers = {path.relative_to(prefix / "include").as_posix(): path.read_text()
                   for path in (prefix / "include").rglob("*.hpp")}
        included = set(re.findall(r"#include <(.*)>", "".join(headers.values())))
        entries = {name for name in headers if name.count("/") == 1}
        self.assertLessEqual({"simwarp/simwarp.hpp", "simwarp/mpi.hpp"}, entries)
        self.assertEqual(set(headers), entries | {name for name in included if name.startswith("simwarp/")})
        self.assertEqual([name for name in set(headers) - entries if "/detail/" not in name], [])
        self.assertEqual([name for name in headers if re.search("/(time_warp|population|gvt|queue)/", name)], [])
        self.assertEqual([name for name in included
                          if not re.fullmatch(r"(simwarp|boost)/.*|mpi\.h|\w+", name)], [])
        self.assertEqual([path for path in prefix.rglob("*") if path.is_symlink()], [])
        for path in prefix.rglob("*.cmake"):
            self.assertNotIn(str(SOURCE), path.read_text())

        line = self.results_of(*LAUNCHER, prefix / "bin/simwarp", "line",
                               prefix / "share/simwarp/plants/five-stations.csv")
        self.assertGreater(line["results"]["completed"]["mean"], 0)

        if Path("/usr/lib/python3/dist-packages/pandas").exists():
            code = "import simwarp, sys; print(simwarp.job.find_program(), simwarp.line(sys.argv[1]).stations.index[0])"
            said = self.call("env", "-u", "SIMWARP", f"PYTHONPATH={prefix}/lib/python3/dist-packages",
                             "/usr/bin/python3", "-c", code, prefix / "share/simwarp/plants/five-stations.csv")
            self.assertEqual(said, f"{prefix.resolve()}/bin/simwarp press\n")

        hidden = ["CLI11", "nlohmann_json", "tomlplusplus", "EXPAT", "GTest"]
        self.build_and_run_starter(prefix / "share/simwarp/starter", f"-DCMAKE_PREFIX_PATH={prefix}",
                                   *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in hidden),
                                   "--no-warn-unused-cli", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        self.assertIn("-ffp-contract=off", (self.folder / "build/compile_commands.json").read_text())

        study = self.call(prefix / "bin/simwarp-benchmark", "line:stations=20,hours=1", "--model", "build/starter",
                          "--repeats", "1", "--launcher", shlex.quote(LAUNCHER[0]) + " -n {ranks}")
        self.assertRegex(study, "(?s)starter, strong scaling.*All digests agree")
        self.assertEqual(len(list(self.folder.glob("benchmark-*/summary.csv"))), 1)

        (self.folder / "starter/empty.cpp").touch()
        with open(self.folder / "starter/CMakeLists.txt", "a") as recipe:
            recipe.write("add_library(plug SHARED empty.cpp)\ntarget_link_libraries(plug PRIVATE simwarp::simwarp)\n")
        self.call(CMAKE, "build")
        with self.assertRaisesRegex(AssertionError, "replaces-operator-new-so-link-it-into-a-program"):
            self.call(CMAKE, "--build", "build", "--target", "plug")


class Fetched(Outside):
    @unittest.skipUnless(shutil.which("git"), "needs git")
    def test_the_starter_builds_from_a_git_url_without_our_tests_or_program(self):
        # A repository of its own, as the checkout may have changes that are not committed, or no history.
        repository = self.folder / "simwarp.git"
        self.call("git", "init", "--quiet", "--bare", repository)
        git = ["git", "--git-dir", repository, "--work-tree", SOURCE, "-c", "user.name=test",
               "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
        self.call(*git, "add", "--", *(SOURCE / name for name in (
            "CMakeLists.txt", "cmake", "lp", "gvt", "kernel", "models", "tests")))
        self.call(*git, "commit", "--quiet", "--no-verify", "--message", "Copy")

        self.build_and_run_starter(
            SOURCE / "models/starter", f"-DSIMWARP_GIT_URL=file://{repository}",
            f"-DMPI_CXX_COMPILER={CACHE['MPI_CXX_COMPILER']}",
            f"-DCMAKE_PREFIX_PATH={CACHE.get('CMAKE_PREFIX_PATH', '')}",
            # Unoptimised and in large batches only to be quick.
            "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0",
            "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_tomlplusplus=ON",
            "-DCMAKE_DISABLE_FIND_PACKAGE_EXPAT=ON", "--no-warn-unused-cli")
        fetched = self.folder / "build/_deps/simwarp-build"
        self.assertEqual([path.name for path in fetched.rglob("*.a")], ["libsimwarp.a"])
        self.assertFalse((fetched / "tests").exists())


class Debian(Outside):
    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs dpkg-dev")
    def test_the_package_holds_the_library_and_a_working_program_and_names_what_they_need(self):
        self.call(CACHE["CMAKE_CPACK_COMMAND"], "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        [package] = self.folder.glob("simwarp_*.deb")
        depends = self.call("dpkg-deb", "--field", package, "Depends")
        for needed in ("libboost-serialization-dev", "libstdc++6", "mpi", "libzip", "libexpat1"):
            self.assertIn(needed, depends)
        self.call("dpkg-deb", "--extract", package, "root")
        for pattern in ("include/simwarp/simwarp.hpp", "lib/**/libsimwarp.a", "lib/**/simwarp-config.cmake"):
            self.assertEqual(len(list((self.folder / "root/usr").glob(pattern))), 1, pattern)
        phold = self.results_of("root/usr/bin/simwarp", "phold", "--end", "1")
        self.assertGreater(phold["run"]["events_committed"], 0)


if __name__ == "__main__":
    unittest.main()
