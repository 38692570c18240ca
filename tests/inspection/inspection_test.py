"""inspection_test.py PROGRAM: the flags that look into a run, and what is left of one that fails."""
import collections
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = sys.argv.pop(1)
CAUSES = {"throw": "out of tape", "segfault": "crashed (segmentation fault)", "abort": "crashed (abort)",
          "assert": "crashed (abort)"}


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, fault: str, *flags: str, ranks: int = 1) -> "subprocess.CompletedProcess[str]":
        launcher = [os.environ["MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
        mode = ["--mode", "optimistic"] if ranks > 1 else []
        return subprocess.run([*launcher, PROGRAM, fault, *mode, *flags], cwd=self.folder, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, timeout=120)

    def rows(self, name: str = "trace") -> list[list[str]]:
        return [line.split("\t") for line in (self.folder / name).read_text().splitlines()[2:]]


class Failures(Case):
    def expect_all_up_to_the_failure(self, fault: str, cause: str, *flags: str, ranks: int = 1) -> None:
        with self.subTest(fault=fault, ranks=ranks):
            done = self.start(fault, "--trace", "trace", *flags, ranks=ranks)
            self.assertNotEqual(done.returncode, 0)
            *rows, last = self.rows()
            self.assertEqual(rows, self.whole[:self.failing_row])
            self.assertEqual(last[:2] + last[3:4], self.whole[self.failing_row][:2] + ["fail"])
            self.assertIn(cause, last[6])
            self.assertEqual([line for line in done.stdout.splitlines() if "handles" in line], self.lines)
            if fault in CAUSES:
                self.assertRegex(done.stderr, r"Depot::handle.*\(the step took the Parcel that LP \d sent at time")

    def setUp(self) -> None:
        super().setUp()
        lines = self.start("none", "--trace", "whole").stdout.splitlines()
        self.lines = lines[:1 + next(number for number, line in enumerate(lines)
                                     if line.startswith("LP 5 ") and float(line.split()[-1]) > 40)]
        self.whole = self.rows("whole")
        # The step takes the parcel, activates a process, and fails in that.
        self.failing_row = 2 + next(number for number, row in enumerate(self.whole)
                                    if row[1] == "5" and row[3] == "receive" and float(row[0]) > 40)

    def test_the_trace_and_the_output_end_with_the_failing_step_on_any_ranks(self) -> None:
        for fault, cause in CAUSES.items():
            for ranks in (1, 3):
                self.expect_all_up_to_the_failure(fault, cause, ranks=ranks)

    def test_so_they_do_in_the_first_of_several_runs(self) -> None:
        self.expect_all_up_to_the_failure("segfault", "crashed", "--replications", "2")

    def test_so_they_do_after_an_exit_or_a_stall(self) -> None:
        self.expect_all_up_to_the_failure("exit", "exit(7)")
        self.expect_all_up_to_the_failure("loop", "time has not advanced", "--stall-limit", "0.5")

    def test_a_failed_assertion_is_quoted_on_any_ranks(self) -> None:
        for ranks in (1, 2):
            self.assertIn('fault != "assert"', self.start("assert", ranks=ranks).stderr)

    def test_a_trace_for_perfetto_stays_valid(self) -> None:
        for fault in ("throw", "segfault"):
            self.start(fault, "--trace", "trace.json")
            self.assertIn(CAUSES[fault], json.loads((self.folder / "trace.json").read_text())[-1]["args"]["error"])

    def test_why_and_dump_answer_after_a_crash(self) -> None:
        output = self.start("segfault", "--why", "5@100", "--dump", "5@100").stdout
        self.assertRegex(output, r"takes the Parcel from LP \d\n  5@4.*Depot::handle runs\nLP 5 at time 4")
        self.assertRegex(output, r"#\d+ Depot::handle is running")


class Flags(Case):
    def test_a_trace_for_perfetto_has_an_arrow_for_each_message_and_closes_its_spans(self) -> None:
        self.start("none", "--trace", "trace")
        self.start("none", "--trace", "trace.json", ranks=2)
        events = json.loads((self.folder / "trace.json").read_text())
        sent = {}
        depths: collections.Counter[int] = collections.Counter()
        for event in events:
            if event.get("flow_out"):
                self.assertNotIn(event["bind_id"], sent)
                sent[event["bind_id"]] = event
            if event.get("flow_in"):
                self.assertEqual(sent[event["bind_id"]]["pid"], int(event["args"]["peer"]) + 1)
                self.assertLessEqual(sent[event["bind_id"]]["ts"], event["ts"])
            depths[event["tid"]] += {"B": 1, "E": -1}.get(event["ph"], 0)
            self.assertIn(depths[event["tid"]], (0, 1))
        self.assertEqual(sum("flow_in" in event for event in events), sum(row[3] == "receive" for row in self.rows()))
        self.assertIn("wait for 1 of Resource dock", {event["name"] for event in events})
        self.assertLess(len(depths), 80, "the tracks of processes that have ended are not used again")

    def test_filters(self) -> None:
        self.start("none", "--trace", "whole")
        self.start("none", "--trace", "trace", "--trace-lp", "1,4..5", "--trace-from", "10", "--trace-until", "20")
        wanted = [row for row in self.rows("whole") if row[1] in "145" and 10 <= float(row[0]) <= 20]
        self.assertTrue(wanted)
        self.assertEqual(self.rows(), wanted)

    def test_bad_values_are_refused_before_the_run_and_leave_an_older_trace(self) -> None:
        (self.folder / "trace").write_text("older")
        for *flags, complaint in (
                ("--why", "5", "such as 3@12.5"), ("--why", "8@1", "no LP 8"), ("--dump", "1@2,1@101", "after the end"),
                ("--break-at", "x@1", "--break-at 'x@1'"), ("--break-at", "1@1", "needs a debugger"),
                ("--dump", "1@-1", "0 or more"), ("--trace-lp", "5..3", "must rise"), ("--trace-lp", "9", "no LP 9"),
                ("--trace-from", "5", "--trace-until", "4", "must not be before"),
                ("--parallelism", "--resume", "journal", "from time 0")):
            done = self.start("none", "--trace", "trace", *flags)
            self.assertEqual((done.returncode, done.stdout), (2, ""), flags)
            self.assertIn(complaint, done.stderr)
            self.assertEqual((self.folder / "trace").read_text(), "older")
        self.assertIn("need --trace FILE", self.start("none", "--trace-lp", "1").stderr)

    def test_only_the_first_run_is_inspected_and_the_ranks_do_not_matter(self) -> None:
        flags = ["--why", "3@20", "--dump", "3@20", "--parallelism", "--replications", "2", "--json", "out.json"]
        answers = []
        for ranks in (1, 2):
            output = self.start("none", *flags, ranks=ranks).stdout
            self.assertEqual((output.count("What led to"), output.count("LP 3 at time 20:")), (1, 1))
            run = json.loads((self.folder / "out.json").read_text())["run"]
            self.assertTrue(1 < run["parallelism"] < 8)
            self.assertEqual(sum(lp["steps"] for lp in run["longest_chain"]["lps"]), run["longest_chain"]["steps"])
            self.assertIn(f"Parallelism {run['parallelism']:.1f}", output)
            answers.append((output[:output.rindex("handles")], run["longest_chain"], run["digest"]))
        self.assertEqual(answers[0], answers[1])

    def test_the_profile_names_who_causes_rollbacks(self) -> None:
        output = self.start("none", "--profile", "--end", "5000", "--json", "out.json", ranks=2).stdout
        run = json.loads((self.folder / "out.json").read_text())["run"]
        self.assertGreater(run["events_rolled_back"], 0)
        worst = run["rollback_causes"][0]
        self.assertRegex(output, rf"late messages from.*\nLP {worst['lp']} +{worst['rollbacks']} ")

    def test_a_census_prints_the_same_on_real_ranks(self) -> None:
        alone, many = (self.start("census", "--end", "2000", "--json", "out.json", ranks=ranks).stdout
                       for ranks in (1, 3))
        self.assertEqual(alone.count("docks are in use"), 200)
        self.assertEqual(many[:many.index("in use at 2000")], alone[:alone.index("in use at 2000")])
        self.assertGreater(json.loads((self.folder / "out.json").read_text())["run"]["events_rolled_back"], 0)

    @unittest.skipUnless(shutil.which("gdb"), "there is no gdb")
    def test_a_debugger_stops_before_the_step(self) -> None:
        self.start("none", "--trace", "trace")
        time, _, _, _, _, _, _, sender, _ = next(
            row for row in self.rows() if row[1] == "5" and row[3] == "receive" and float(row[0]) > 40)
        script = ["run", "break Depot::fail", "continue", "kill"]
        debugger = ["gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", *(f"-ex={line}" for line in script)]
        done = subprocess.run([*debugger, "--args", PROGRAM, "none", "--break-at", f"5@{time}"],
                              capture_output=True, text=True, timeout=120)
        if "ptrace" in done.stderr:
            self.skipTest("this system lets no debugger attach")
        self.assertIn(f"LP 5 is about to take the Parcel that LP {sender} sent", done.stderr)
        self.assertRegex(done.stdout, r"SIGTRAP(.|\n)*Breakpoint 1, .*Depot::fail")


unittest.main()
