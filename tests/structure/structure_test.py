"""The layers, and what users can include.  Usage: structure_test.py BUILD"""
import graphlib
import json
import re
import shlex
import subprocess
import sys
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1))
ROOT = Path(__file__).resolve().parents[2]


def sources_in(*folders):
    return [path for folder in folders for path in (ROOT / folder).rglob("*.[ch]pp")]


def compile_as(target, code, *flags):
    entry = next(entry for entry in json.loads((BUILD / "compile_commands.json").read_text())
                 if f"/{target}.dir/" in entry["command"])
    words = shlex.split(re.sub(r' -include ("[^"]*"|\S+)', "", entry["command"]))  # without precompiled headers
    return subprocess.run([*words[:words.index("-o")], *flags, "-x", "c++", "-"], input=code, text=True,
                          cwd=entry["directory"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)


class Structure(unittest.TestCase):
    def test_no_folders_include_each_other(self):
        needs = {}
        for path in sources_in("lp", "gvt", "kernel"):
            folder = path.parent.relative_to(ROOT).as_posix()
            included = re.findall(r"#include <simwarp/detail/(.*)/\w+\.hpp>", path.read_text())
            needs.setdefault(folder, set()).update(set(included) - {folder})
        order = list(graphlib.TopologicalSorter(needs).static_order())
        self.assertLess(order.index("lp/memory"), order.index("kernel/time_warp"))

    def test_a_target_cannot_include_what_is_above_it(self):
        for target, below, above in [
                ("simwarp_process_layer", "lp/memory/heap", "lp/message/send"),
                ("simwarp_gvt_layer", "gvt/gvt", "lp/base/time"),
                ("simwarp_time_warp_layer", "gvt/gvt", "kernel/frontend/simulate/simulate"),
                ("simwarp_phold", "lp/message/send", "kernel/time_warp/optimistic")]:
            self.assertEqual(compile_as(target, f"#include <simwarp/detail/{below}.hpp>", "-E").stderr, "")
            self.assertIn(above, compile_as(target, f"#include <simwarp/detail/{above}.hpp>", "-E").stderr)

    def test_a_layer_of_the_models_cannot_include_what_is_above_or_beside_it(self):
        for target, below, other in [
                ("simwarp_tables", "tables/table", "line/plant/plant"),
                ("simwarp_balancing", "tables/table", "line/plant/plant"),
                ("simwarp_line_floor", "line/layout/layout", "line/input/all_stations"),
                ("simwarp_line_questions", "line/results/figures", "line/reports/reports")]:
            self.assertEqual(compile_as(target, f'#include "models/{below}.hpp"', "-E").stderr, "")
            self.assertIn(other, compile_as(target, f'#include "models/{other}.hpp"', "-E").stderr)

    def test_models_use_only_the_public_headers_and_names(self):
        inside = re.compile(r"#include <simwarp/\w+/|detail::|namespace \S*detail")
        self.assertEqual([path for path in sources_in("models") if inside.search(path.read_text())], [])

    def test_new_names_do_not_clash_with_a_users_own(self):
        paths = ["simwarp.hpp", "experiments.hpp", "devices.hpp", "components.hpp", "mpi.hpp"]
        names = ("Ask Census Fifo Gauge Grid Inspection Neighbourhood Percentiles Point Question Reading Series "
                 "Topology TokenPool ask broadcast").split()
        code = "".join(f"#include <simwarp/{path}>\n" for path in paths) + "using namespace simwarp;\n"
        code += "".join(f"struct {name} {{}}; {name} a_{name};\n" for name in names)
        self.assertEqual(compile_as("simwarp_phold", code, "-fsyntax-only").stderr, "")


unittest.main()
