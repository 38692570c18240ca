"""The SimPy twin of `simwarp example mm1`: two processes and an unbounded queue."""

import argparse
import json
import random
import time
from collections.abc import Generator
from typing import Any

import simpy

Process = Generator[Any, Any, None]
ARRIVAL_RATE = 0.9
SERVICE_RATE = 1.0


class Queue:
    def __init__(self, environment: simpy.Environment) -> None:
        self.environment = environment
        self.waiting = simpy.Store(environment)
        self.served = 0
        self.total_stay = 0.0
        environment.process(self.arrive())
        environment.process(self.serve())

    def arrive(self) -> Process:
        while True:
            yield self.environment.timeout(random.expovariate(ARRIVAL_RATE))
            self.waiting.put(self.environment.now)

    def serve(self) -> Process:
        while True:
            arrived = yield self.waiting.get()
            yield self.environment.timeout(random.expovariate(SERVICE_RATE))
            self.served += 1
            self.total_stay += self.environment.now - arrived


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--end", type=float, default=1e6)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    random.seed(arguments.seed)

    started = time.perf_counter()
    queue = Queue(simpy.Environment())
    queue.environment.run(until=arguments.end)
    print(json.dumps({"work": queue.served, "seconds": time.perf_counter() - started,
                      "mean_stay": queue.total_stay / queue.served if queue.served else None}))


if __name__ == "__main__":
    main()
