"""What simwarp::run promises to any model, alone and under mpirun.  Usage: program_test.py QUEUE_PROGRAM"""
import csv
import json
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = str(Path(sys.argv.pop(1)).resolve())
ENDLESS = ["--end", "1e12"]


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.result = self.folder / "out.json"

    def start(self, ranks, *words, **options):
        launcher = [os.environ.get("MPIEXEC", "mpirun"), "-n", str(ranks)] if ranks > 1 else []
        options.setdefault("stdout", subprocess.PIPE)
        job = subprocess.Popen([*launcher, PROGRAM, *map(str, words)], cwd=self.folder, text=True,
                               stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)
        self.enterContext(job)
        self.addCleanup(job.terminate)
        return job

    def finish(self, job, status=0):
        self.output, self.errors = job.communicate(timeout=90)
        if status is not None:
            self.assertEqual(job.returncode, status, self.errors)

    def run_to_json(self, ranks, *words, status=0, **options):
        self.finish(self.start(ranks, *words, "--json", self.result, **options), status)
        return json.loads(self.result.read_text()) if status in (0, 4) else None

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def start_marked(self, ranks, *words):
        marks = Path(self.enterContext(tempfile.TemporaryDirectory()))
        job = self.start(ranks, *words, "--marks", marks, "--json", self.result)
        self.wait_until((marks / "started").exists)
        time.sleep(0.1)
        return job, [int((marks / f"rank{rank}").read_text()) for rank in range(ranks)]

    def assert_same(self, found, expected):
        self.assertEqual(json.dumps(found["results"]), json.dumps(expected["results"]))
        self.assertEqual(found["run"]["digest"], expected["run"]["digest"])

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())


class Spreading(Case):
    def test_results_and_printed_lines_do_not_depend_on_how_runs_are_spread(self):
        words = ["--lps", 64, "--replications", 2, "--print", 1, "--end", 300]
        expected = self.run_to_json(1, *words)
        lines = self.output.splitlines()[:2]
        for ranks, mode, at_once, each in [(2, "auto", 2, 1), (5, "auto", 2, 2), (3, "optimistic", 1, 3)]:
            found = self.run_to_json(ranks, *words, "--mode", mode)
            self.assert_same(found, expected)
            self.assertEqual(self.output.splitlines()[:2], lines)
            run = found["run"]
            self.assertEqual((run["runs_side_by_side"], run["ranks_per_run"]), (at_once, each))
            self.assertEqual(run["events_rolled_back"] > 0, each > 1)

    def test_every_rank_works_on_a_sweep_with_precision_and_a_chosen_warmup(self):
        words = ["--vary", "service=0.5..1.5:0.5", "--precision", "1%", "--precision-of", "stay.mean",
                 "--warmup", "auto", "--csv", "out.csv"]
        expected = self.run_to_json(1, *words)
        found = self.run_to_json(3, *words)
        self.assert_same(found, expected)
        self.assertEqual(found["scenarios"], expected["scenarios"])
        self.assertTrue(all(rank["events_committed"] > 0 for rank in found["run"]["profile"]))
        self.assertIn("side by side on 3 ranks", self.output)
        self.assertIn("MSER", self.output)
        self.assertIn("cannot be told apart", self.output)
        rows = csv.DictReader((self.folder / "out.csv").read_text().splitlines())
        stays = {row["service"]: row for row in rows if row["figure"] == "mean"}
        self.assertEqual(list(stays), ["0.5", "1", "1.5"])
        for service, row in stays.items():  # twelve customers and four servers: 15/4 services a stay
            self.assertAlmostEqual(float(row["mean"]) / float(service), 3.75, delta=0.3)
            self.assertLessEqual(float(row["ci95"]), 0.01 * float(row["mean"]))

    def test_input_is_loaded_together_however_the_runs_are_spread(self):
        (self.folder / "servers.txt").write_text("a server\n" * 5000)
        words = ["--replications", 3, "--end", 5]
        expected = self.run_to_json(1, "--lps", 5000, *words)
        self.assert_same(self.run_to_json(2, "--servers", "servers.txt", *words), expected)
        self.run_to_json(2, "--servers", "missing.txt", status=2)
        self.assertEqual(self.errors.count("cannot read 'missing.txt'"), 1)

    def test_a_small_model_stays_sequential_and_says_why(self):
        self.assertEqual(self.run_to_json(2)["run"]["mode"], "sequential")
        self.assertIn("too small", self.output)

    def test_output_larger_than_one_message_arrives_whole(self):
        self.run_to_json(2, "--replications", 2, "--print", 17_000_000)
        self.assertEqual([dots.count(".") for dots in re.findall(r"\.{9}[.\n]+", self.output)], [17_000_000] * 2)

    def test_the_trace_is_that_of_the_first_run(self):
        self.run_to_json(1, "--trace", "one")
        for words in (["--replications", 3], ["--mode", "optimistic"]):
            self.run_to_json(2, "--trace", "two", *words)
            self.assertEqual((self.folder / "two").read_text(), (self.folder / "one").read_text())
        self.assertIn("hold", (self.folder / "one").read_text())

    def test_a_program_that_owns_mpi_can_lend_some_ranks(self):
        found = self.run_to_json(3, "--replications", 5, env=os.environ | {"OWNS_MPI": "1"})
        self.assertEqual(found["run"]["ranks"], 2)
        self.assert_same(found, self.run_to_json(1, "--replications", 5))


class Errors(Case):
    def test_a_failure_on_one_rank_is_said_once_and_replaces_no_result(self):
        self.result.write_text("older")
        for words, message in [(["--refused-on", 2], "not here"),
                               (["--unreadable-on", 1], "cannot read"),
                               (["--unreadable-on", 2, "--mode", "optimistic"], "cannot read"),
                               (["--unreadable-on", 1, "--replications", 9], "cannot read")]:
            self.run_to_json(3, *words, status=2)
            self.assertEqual(self.errors.count(message), 1, self.errors)
        self.assertEqual((self.files(), self.result.read_text()), (["out.json"], "older"))

    def test_the_first_run_to_fail_is_reported_whoever_was_quicker(self):
        words = ["--replications", 200, "--fails-below", 0.1]
        self.run_to_json(1, *words, status=1)
        alone = self.errors
        self.assertIn("bad luck", alone)
        self.run_to_json(3, *words, status=1)
        self.assertIn(alone, self.errors)
        self.assertEqual(self.errors.count("bad luck"), 1)

    def test_bad_flags_are_named(self):
        for words in (["--mode", "fast"], ["--replications", "0"], ["--seed", "-1"], ["--lps", "x"],
                      ["--memory-limit", "lots"], ["--wall-limit", "0"], ["--warmup", "200"], ["--nonsense"],
                      ["--vary", "speed=1"], ["--precision-of", "joy", "--precision", "1%"]):
            self.run_to_json(1, *words, status=2)
            self.assertIn(words[0], self.errors)


class Files(Case):
    def test_an_unwritable_path_is_found_before_the_run(self):
        for words in (["--json", "nowhere/out"], ["--csv", "."], ["--trace", "nowhere/out"],
                      ["--resume", "nowhere/out"], ["--json", "a", "--csv", "./a"],
                      ["--json", "a", "--resume", "a"], ["--json", "-", "--csv", "-"],
                      ["--json", "-", "--trace", "/dev/stdout"]):
            self.finish(self.start(1, *ENDLESS, *words), 2)
        self.finish(self.start(2, *ENDLESS, "--json", "nowhere/out"), 2)
        self.assertEqual(self.files(), [])

    def test_a_full_disk_is_an_error_and_leaves_the_older_result(self):
        self.finish(self.start(2, "--json", "/dev/full"), 1)
        self.assertIn("No space left", self.errors)
        self.finish(self.start(1, *ENDLESS, "--trace", "/dev/full"), 1)
        self.assertIn("No space left", self.errors)
        with open("/dev/full", "w") as full:
            self.finish(self.start(1, stdout=full), 1)
        self.assertIn("standard output", self.errors)

        def little_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))
        self.result.write_text("older")
        self.run_to_json(1, status=1, preexec_fn=little_room)
        self.assertEqual((self.files(), self.result.read_text()), (["out.json"], "older"))

    def test_standard_output_and_links_are_written_through(self):
        for ranks in (1, 2):
            self.finish(self.start(ranks, "--json", "/dev/stdout"))
            self.assertEqual(json.loads(self.output)["format"], 1)
        log = self.folder / "log"
        log.write_text("before\n")
        with log.open("a") as appended:
            self.finish(self.start(1, "--json", "/dev/stdout", stdout=appended))
        self.assertTrue(log.read_text().startswith("before\n{"))
        log.chmod(0o600)
        self.result.symlink_to("log")
        self.run_to_json(1, "--csv", "/dev/null")
        self.assertEqual((self.result.is_symlink(), log.stat().st_mode & 0o777), (True, 0o600))


class Breakdowns(Case):
    def test_windows_and_lps_add_up_to_the_whole_on_any_ranks(self):
        words = ["--lps", 6, "--series", 25, "--by-lp", "--csv", "out.csv"]
        found = self.run_to_json(1, *words)
        self.assert_same(found, self.run_to_json(1, "--lps", 6))

        def count(part):
            return part["results"]["statistics"][0]["count"]["mean"]
        self.assertEqual([window["until"] for window in found["series"]], [25, 50, 75, 100])
        self.assertEqual([part["lp"] for part in found["by_lp"]], list(range(6)))
        for parts in ("series", "by_lp"):
            self.assertEqual(sum(map(count, found[parts])), count(found))
        table = (self.folder / "out.csv").read_text()
        counts = [row for row in csv.DictReader(table.splitlines()) if row["figure"] == "count"]
        self.assertEqual([float(row["mean"]) for row in counts if row["until"]], list(map(count, found["series"])))
        self.assertEqual([float(row["mean"]) for row in counts if row["lp"]], list(map(count, found["by_lp"])))
        self.run_to_json(3, *words, "--mode", "optimistic")
        self.assertEqual((self.folder / "out.csv").read_text(), table)

    def test_the_page_plots_each_statistic_and_needs_no_other_file(self):
        self.run_to_json(1, "--html", "out.html", "--vary", "service=1,2", "--replications", 3)
        page = (self.folder / "out.html").read_text()
        data = json.loads(re.search(r'<script id="data".*?>(.*?)</script>', page, re.DOTALL)[1])
        [stay] = [figure for figure in data["series"]["figures"] if figure["name"] == "stay.mean"]
        self.assertEqual([len(curve["points"]) > 50 for curve in stay["curves"]], [True, True])
        self.assertIn("Chart.js v", page)
        self.assertNotRegex(page, r"(src|href)=\"http")

    def test_a_design_runs_its_rows_as_a_sweep_would_and_refuses_a_bad_cell_with_its_row(self):
        design = self.folder / "design.csv"
        design.write_text('\ufeffservice,name,lps\r\n1,"slow, ""old""",2\r\n\r\n2,,2\r\n')
        found = self.run_to_json(2, "--design", design)["scenarios"]
        swept = self.run_to_json(1, "--vary", "service=1,2", "--vary", "lps=2")["scenarios"]
        self.assertEqual([each.pop("name") for each in found], ['slow, "old"', "point 2"])
        self.assertEqual(found, [{key: each[key] for key in each if key != "name"} for each in swept])
        for text, words in [("service\n1\nfast\n", "row 3: --service 'fast'"), ("service,lps\n1\n", "row 2 has 1"),
                            ("speed\n1\n", "--design 'speed'"), ('service\n"1\n', "never closed")]:
            design.write_text(text)
            self.run_to_json(2, "--design", design, status=2)
            self.assertIn(words, self.errors)

    def test_a_sweep_that_is_stopped_at_once_leaves_out_what_never_ran(self):
        found = self.run_to_json(1, "--vary", "lps=1..316", "--vary", "service=1..316", "--wall-limit", "0.01",
                                 status=4)
        self.assertLessEqual(len(found["scenarios"]), found["run"]["runs"] + 1)


class Stopping(Case):
    def assert_equals_a_run_to_that_time(self):
        found = json.loads(self.result.read_text())
        self.assertTrue(found["run"]["partial"])
        self.assert_same(found, self.run_to_json(1, "--end", repr(found["run"]["stopped_at"])))

    def test_a_signal_at_any_rank_gives_the_results_so_far(self):
        for ranks, mode, rank, sent in [(1, "auto", 0, signal.SIGINT), (2, "optimistic", 0, signal.SIGTERM),
                                        (3, "optimistic", 2, signal.SIGINT),
                                        (2, "sequential", 1, signal.SIGUSR1)]:
            job, pids = self.start_marked(ranks, *ENDLESS, "--mode", mode)
            os.kill(pids[rank], sent)
            self.finish(job, 4)
            self.assert_equals_a_run_to_that_time()

    def test_the_launcher_passes_sigusr1_on(self):
        job, _ = self.start_marked(2, *ENDLESS, "--replications", 4)
        job.send_signal(signal.SIGUSR1)
        self.finish(job, 4)
        self.assert_equals_a_run_to_that_time()

    def test_the_wall_limit_keeps_the_first_replications(self):
        for limit in ("1s", "4s", "16s"):  # on a busy machine a rank may be slow to start
            found = self.run_to_json(3, "--replications", 10**8, "--wall-limit", limit, status=4)
            if found["run"]["runs"] > 1:
                break
        self.assertGreater(found["run"]["runs"], 1)
        self.assert_same(found, self.run_to_json(1, "--replications", found["run"]["runs"]))

    def test_the_csv_of_a_stopped_run_is_marked_partial(self):
        self.finish(self.start(1, *ENDLESS, "--wall-limit", "0.2s", "--csv", "-"), 4)
        first = next(csv.DictReader(self.output.splitlines()))
        self.assertEqual((first["figure"], first["mean"]), ("partial", "1"))

    def test_the_help_gives_the_stall_limit_of_a_minute(self):
        self.finish(self.start(1, "--help"))
        self.assertRegex(self.output, r"--stall-limit[^[]*\[60s\]")

    def test_an_interrupted_launcher_leaves_the_result_whole_or_absent(self):
        job, _ = self.start_marked(2, *ENDLESS, "--mode", "optimistic")
        job.terminate()
        self.finish(job, None)
        self.assertIn(self.files(), ([], ["out.json"]))
        if self.files():
            self.assert_equals_a_run_to_that_time()

    def test_a_killed_rank_fails_the_job_and_replaces_no_result(self):
        self.result.write_text("older")
        for rank, words in [(1, ["--mode", "optimistic"]), (0, ["--replications", 4]),
                            (1, ["--replications", 4]), (1, ["--mode", "sequential"])]:
            job, pids = self.start_marked(2, *ENDLESS, *words)
            os.kill(pids[rank], signal.SIGKILL)
            self.finish(job, None)
            self.assertNotIn(job.returncode, (0, 4))
            self.assertEqual((self.files(), self.result.read_text()), (["out.json"], "older"))

    def test_after_a_kill_the_same_command_goes_on_to_the_same_results(self):
        words = ["--replications", 60, "--end", 20000, "--print", 1]
        journal = self.folder / "journal"
        job, pids = self.start_marked(2, *words, "--resume", journal)
        self.wait_until(lambda: journal.read_bytes().count(b"\n") > 4)
        os.kill(pids[0], signal.SIGKILL)
        self.finish(job, None)
        found = self.run_to_json(3, *words, "--resume", journal)
        lines = self.output.splitlines()[:60]
        self.assertGreater(found["run"]["runs_resumed"], 2)
        self.assert_same(found, self.run_to_json(1, *words))
        self.assertEqual(self.output.splitlines()[:60], lines)
        for change in (["--service", 2], ["--seed", 2], ["--end", 5]):
            self.run_to_json(1, *words, *change, "--resume", journal, status=2)
            self.assertIn("other input", self.errors)


if __name__ == "__main__":
    unittest.main()
