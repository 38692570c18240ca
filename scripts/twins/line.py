"""The SimPy twin of `scripts/make-line line N`. It is bare: it only counts operations."""

import argparse
import json
import math
import random
import time
from collections.abc import Generator
from typing import Any

import simpy

CYCLE_MEAN, CYCLE_DEVIATION = 60, 20
MTBF, MTTR = 6000, 300
BUFFER, START_WITH = 5, 2

LOG_DEVIATION = math.sqrt(math.log1p((CYCLE_DEVIATION / CYCLE_MEAN) ** 2))
LOG_MEAN = math.log(CYCLE_MEAN) - LOG_DEVIATION ** 2 / 2


class Station:
    """It ages only while it works, and keeps a finished part until there is room for it."""

    def __init__(self, environment: simpy.Environment, before: simpy.Store | None,
                 after: simpy.Store | None) -> None:
        self.operations = 0
        environment.process(self.work(environment, before, after))

    def work(self, environment: simpy.Environment, before: simpy.Store | None,
             after: simpy.Store | None) -> Generator[Any, Any, None]:
        until_failure = random.expovariate(1 / MTBF)
        while True:
            if before is not None:
                yield before.get()
            left = random.lognormvariate(LOG_MEAN, LOG_DEVIATION)
            while left > until_failure:
                yield environment.timeout(until_failure + random.expovariate(1 / MTTR))
                left -= until_failure
                until_failure = random.expovariate(1 / MTBF)
            yield environment.timeout(left)
            until_failure -= left
            self.operations += 1
            if after is not None:
                yield after.put(None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stations", type=int, default=1000)
    parser.add_argument("--hours", type=float, default=8)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    random.seed(arguments.seed)

    started = time.perf_counter()
    environment = simpy.Environment()
    buffers = [simpy.Store(environment, BUFFER) for _ in range(arguments.stations - 1)]
    for buffer in buffers:
        buffer.items.extend([None] * START_WITH)
    stations = [Station(environment, *ends) for ends in zip([None, *buffers], [*buffers, None])]
    environment.run(until=arguments.hours * 3600)
    print(json.dumps({"work": sum(station.operations for station in stations),
                      "seconds": time.perf_counter() - started,
                      "throughput_per_hour": stations[-1].operations / arguments.hours}))


if __name__ == "__main__":
    main()
