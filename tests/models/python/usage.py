"""What the installed package promises. install_test.py runs this, with the program on the PATH."""
import contextlib
import html
import io
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
import types
import unittest
import warnings
from datetime import timedelta
from pathlib import Path
from unittest import mock

import pandas as pd

import simwarp

LINE = pd.DataFrame({"name": ["body_1", "body_2", "pack"], "cycle": pd.to_timedelta([60, 50, 5], unit="s"),
                     "machines": [1, None, 1], "buffer_after": [2, 0, None]})
RANDOM = LINE.assign(cycle=["exp(40s)", "exp(60s)", "exp(45s)"])
HOUR = {"warmup": timedelta(minutes=10), "length": pd.Timedelta("1h")}

ENDLESS = """
import sys, warnings, simwarp
warnings.simplefilter("ignore")
result = simwarp.line(sys.argv[1], ranks=int(sys.argv[2]), length="20h", replications=1_000_000,
                      progress=lambda text: " 0 of" in text or print("running", flush=True))
print("partial", result.partial, result.totals.at[0, "completed"] > 0)
"""


def processes_naming(text):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            found += [path.parent.name] if text.encode() in path.read_bytes() else []
    return found


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(contextlib.chdir(self.folder))
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", simwarp.RunWarning)
        warnings.simplefilter("error", RuntimeWarning)


class Plants(Case):
    def test_figures_come_with_intervals_and_real_durations(self):
        result = simwarp.line(LINE, **HOUR)
        self.assertEqual(result.totals.at[0, "completed"], 60)
        self.assertEqual(result.totals.at[0, "lead_time.mean"], timedelta(seconds=115))
        self.assertAlmostEqual(result.stations.at["body_2", "busy"], 50 / 60)
        varied = simwarp.line(RANDOM, replications=5, **HOUR)
        exact = varied.document["results"]["lead_time"]["p95"]["ci95"]
        self.assertAlmostEqual(varied.totals.at[0, "lead_time.p95.ci95"].total_seconds(), exact, 5)
        self.assertTrue(pickle.loads(pickle.dumps(varied)).stations.equals(varied.stations))
        with self.assertRaisesRegex(AttributeError, "it has totals, stations"):
            result.levers

    def test_a_plant_of_frames_and_a_dict_equals_its_saved_files(self):
        start = pd.Timestamp("2026-03-02 06:00")
        plant = simwarp.Plant(
            pd.DataFrame({"name": ["saw"], "workers": ["ops"]}).set_index("name"),
            study={"line": {"start": start, "length": timedelta(hours=4)}, "crews": {"ops": {"size": LINE.size}}},
            routes=pd.DataFrame({"product": ["A", "B"], "station": "saw", "cycle": ["1min", "replay(times.csv)"]}),
            orders=pd.DataFrame({"order": ["007", "NA"], "product": ["A", "B"], "quantity": [60, 30],
                                 "release": start, "due": start + pd.to_timedelta(["2h", "85min"])}),
            tables={"times.csv": pd.Series(pd.to_timedelta([30, 90], unit="s"))})
        result = simwarp.line(plant, parts=True, steps=True)
        self.assertEqual(result.parts.groupby("order")["left"].max().to_dict(),
                         {"007": timedelta(hours=1), "NA": timedelta(minutes=90)})
        self.assertEqual(result.operations["end"].max(), start + timedelta(minutes=90))
        self.assertEqual(result.orders["lateness"].to_dict(),
                         {"007": timedelta(hours=-1), "NA": timedelta(minutes=5)})
        self.assertEqual(result.steps["waiting"].dtype.kind, "m")
        self.assertEqual(result.crews["waiting"].dtype.kind, "f")
        self.assertTrue(simwarp.line(plant.save("saved")).orders.equals(result.orders))

    def test_a_design_keeps_its_index_and_types(self):
        design = pd.DataFrame({"body_*.cycle": pd.to_timedelta([10, 20], unit="s"), "pack.cycle": [None, 30]},
                              index=["#fast", 7])
        result = simwarp.sweep(LINE, design=design, ranks=2, **HOUR)
        self.assertEqual(result.scenarios["completed"].to_dict(), {"#fast": 360, 7: 120})
        self.assertEqual(result.scenarios.at[7, "body_*.cycle"], timedelta(seconds=20))
        self.assertEqual(result.differences.at[7, "completed"], -240)
        self.assertEqual(result.stations.at[(7, "pack"), "busy"], 1)
        self.assertRegex(result.report, r"\n +point 7 ")

    def test_the_interval_of_a_single_run_is_missing(self):
        self.assertIs(simwarp.line(RANDOM, replications=1, **HOUR).totals.at[0, "lead_time.mean.ci95"], pd.NaT)

    def test_each_question_has_its_answer(self):
        swept = simwarp.sweep(LINE, {"body_1.machines": range(1, 3), "pack.cycle": "5s,120s"}, **HOUR)
        self.assertEqual(list(swept.scenarios["completed"]), [60, 30, 72, 30])
        self.assertEqual(list(swept.scenarios["body_1.machines"]), [1, 1, 2, 2])
        compared = simwarp.compare({"today": LINE, "a/b": simwarp.Plant(LINE.assign(machines=2))}, **HOUR)
        self.assertEqual(compared.differences["completed"].to_dict(), {"a/b": 60})
        self.assertNotIn(".simwarp-", compared.report + str(compared.document))
        self.assertEqual(simwarp.bottleneck(LINE, **HOUR).levers.index[0], "body_1.cycle")
        self.assertEqual(simwarp.optimize("wip", LINE, throughput=0.95, **HOUR).best, {"wip_limit": 2})
        tasks = pd.DataFrame({"task": ["a", "b", "c"], "time": [30, 40, 20], "after": [None, "a", "b"]})
        balanced = simwarp.balance(tasks, takt=timedelta(minutes=1))
        self.assertEqual(list(balanced.assignment["station"]), ["station 1", "station 2", "station 2"])
        self.assertEqual(balanced.stations.at["station 2", "load"], timedelta(minutes=1))

    def test_a_journal_serves_a_plant_that_has_no_files(self):
        simwarp.line(RANDOM, replications=3, resume="journal", **HOUR)
        resumed = simwarp.line(RANDOM, replications=4, resume="journal", **HOUR)
        self.assertEqual(resumed.document["run"]["runs_resumed"], 3)

    def test_any_model_runs_with_its_own_flags_and_a_design(self):
        design = pd.DataFrame({"arrival-rate": [0.2, 0.8]})
        result = simwarp.run("simwarp", "example", "mm1", design=design, end=2000, series=1000, by_lp=True)
        alone = simwarp.run("simwarp", "example", "mm1", arrival_rate=0.8, end=2000)
        stay = alone.statistics.at["time_in_system", "mean"]
        self.assertEqual(result.scenarios.at[1, "time_in_system.mean"], stay)
        self.assertEqual(result.by_lp.at[(1, 0, "time_in_system"), "mean"], stay)
        self.assertEqual(list(result.series.index.unique("until")), [1000, 2000])


class Faults(Case):
    def test_a_refusal_is_an_exception_with_the_programs_message_alone(self):
        for ranks in (1, 2):
            with self.assertRaises(simwarp.InputError) as refusal:
                simwarp.sweep(LINE, design=pd.DataFrame({"pack.machines": [1, -1]}), ranks=ranks)
            self.assertRegex(str(refusal.exception), r"\Adesign.csv: row 3: pack.machines: [^\n]*\Z")
        with self.assertRaisesRegex(simwarp.InputError, "--lenght"):
            simwarp.line(LINE, lenght="1h")
        with self.assertRaisesRegex(simwarp.InputError, "several values"):
            simwarp.sweep(LINE, {"pack.batch": ["2..4"]})
        with self.assertRaisesRegex(simwarp.Error, "cannot run no-such-launcher"):
            simwarp.line(LINE, launcher="no-such-launcher")
        self.assertEqual(os.listdir(), [])

    def test_a_deadlock_and_a_warning_have_kinds_of_their_own(self):
        kit = pd.DataFrame({"name": ["a", "b"], "cycle": 1, "from": ["raw", "2*a"]})
        with self.assertRaises(simwarp.DeadlockError):
            simwarp.line(kit, set={"wip_limit": 1}, length="1h")
        with self.assertWarnsRegex(simwarp.RunWarning, "colour"):
            simwarp.line(LINE.assign(colour="red"), **HOUR)

    def test_no_shell_sees_the_users_text(self):
        name = "$(touch hit); `touch hit` \"x\", y"
        LINE.assign(name=[name, "=1+1", "pack"]).to_csv("-$(touch hit).csv", index=False)
        result = simwarp.line("-$(touch hit).csv", set={f"{name}.cycle": 120}, ranks=2, **HOUR)
        self.assertEqual(list(result.stations.index), [name, "=1+1", "pack"])
        self.assertEqual(result.totals.at[0, "completed"], 30)
        self.assertFalse(Path("hit").exists())


class Jobs(Case):
    def test_a_launcher_gets_the_ranks_and_files_that_other_machines_can_see(self):
        Path("launch").write_text('#!/bin/sh\necho "$@" > words\nshift\nexec "${MPIEXEC:-mpirun}" "$@"\n')
        Path("launch").chmod(0o755)
        self.assertEqual(simwarp.line(LINE, launcher="./launch --time=5", ranks=2, **HOUR).document["run"]["ranks"], 2)
        self.assertRegex(Path("words").read_text(), f"^--time=5 -n 2 .*simwarp line {self.folder}/")

    def test_a_notebook_shows_progress_and_then_the_page(self):
        ipython = types.SimpleNamespace(get_ipython=lambda: types.SimpleNamespace(kernel=None))
        with mock.patch.dict(sys.modules, IPython=ipython), contextlib.redirect_stderr(io.StringIO()) as shown:
            with self.assertWarnsRegex(simwarp.RunWarning, "partial"):
                result = simwarp.line(RANDOM, length="20h", replications=1_000_000, wall_limit="1.5s")
        self.assertRegex(shown.getvalue(), r"\r\d+%, \d+ of 1000000 runs")
        self.assertIn("body_2", result.page)
        self.assertIn(f'srcdoc="{html.escape(result.page)}"', result._repr_html_())
        self.assertIsNone(simwarp.line(LINE, **HOUR)._repr_html_())

    def stop_endless_job(self, ranks, sent):
        RANDOM.to_csv(plant := str(self.folder / "endless.csv"), index=False)
        with subprocess.Popen([sys.executable, "-c", ENDLESS, plant, str(ranks)], stdout=subprocess.PIPE, text=True,
                              start_new_session=True, env={**os.environ, "TMPDIR": str(self.folder)},
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as script:
            try:
                self.assertEqual(script.stdout.readline(), "running\n")
                self.assertGreater(len(processes_naming(plant)), ranks)
                os.killpg(script.pid, sent)  # as a terminal does
                return script.communicate(timeout=60)[0].splitlines()[-1:], plant
            finally:
                script.kill()

    def test_ctrl_c_gives_the_partial_result_and_leaves_no_rank(self):
        for ranks in (1, 2):
            last, plant = self.stop_endless_job(ranks, signal.SIGINT)
            self.assertEqual((last, processes_naming(plant)), (["partial True True"], []))

    def test_no_rank_outlives_a_python_that_is_killed(self):
        _, plant = self.stop_endless_job(2, signal.SIGKILL)
        deadline = time.monotonic() + 30
        while processes_naming(plant):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.1)


unittest.main()
