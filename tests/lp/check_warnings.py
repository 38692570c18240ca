"""Usage: check_warnings.py SOURCE COMPILER FLAGS. The lines marked `// warns` must warn, and no others."""
import os
import re
import subprocess
import sys
from pathlib import Path

source, compiler, flags = sys.argv[1:]
command = [compiler, "-std=c++20", "-fsyntax-only", *flags.split(";"), "-x", "c++", source]
result = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "LC_ALL": "C"})
lines = Path(source).read_text().splitlines()
wanted = {number for number, line in enumerate(lines, 1) if line.endswith("// warns")}
pattern = re.escape(source) + r":(\d+):\d+: warning: .*(?:co_await|keep it in a variable|another rank)"
warned = {int(number) for number in re.findall(pattern, result.stderr)}
if result.returncode != 0 or not wanted or warned != wanted:
    sys.exit(f"{result.stderr}\nsilent: {sorted(wanted - warned)}, unexpected: {sorted(warned - wanted)}")
