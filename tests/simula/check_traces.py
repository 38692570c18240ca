"""check_traces.py CASES COMMAND...: the command must print the traces that CASES holds."""
import subprocess
import sys


def by_case(lines):
    traces = {}
    for line in lines:
        if line.startswith("case "):
            trace = traces[line.split()[1]] = []
        elif line[0].isdigit() or line.startswith("error "):
            trace.append(line)
    return traces


cases, *command = sys.argv[1:]
with open(cases) as file:
    wanted = by_case(file.read().splitlines())
run = subprocess.run([*command, cases], stdout=subprocess.PIPE, text=True, timeout=120, check=True)
got = by_case(run.stdout.splitlines())
wrong = [name for name in wanted if got.get(name) != wanted[name]]
print(f"{len(wanted) - len(wrong)} of {len(wanted)} traces match", *wrong[:10])
sys.exit(bool(wrong) or not wanted or list(got) != list(wanted))
