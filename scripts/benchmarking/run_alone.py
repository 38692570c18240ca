"""Turns a rank into a run of its own, on the cores that the launcher gave it. Usage: run_alone.py COMMAND... REPORT"""

import os
import sys
import uuid

# simwarp starts MPI only if it finds a launcher's variables.
LAUNCHER_PREFIXES = ("OMPI_", "PMIX_", "PMI_", "MV2_", "SLURM_", "ALPS_", "PALS_", "FLUX_")

if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    *command, report = sys.argv[1:]
    environment = {name: value for name, value in os.environ.items() if not name.startswith(LAUNCHER_PREFIXES)}
    os.execvpe(command[0], [*command, f"{report}.{uuid.uuid4().hex}"], environment)
