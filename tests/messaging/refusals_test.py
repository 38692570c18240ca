"""refusals_test.py COMPILER FLAGS: what cannot leave its LP gives one error, which says what to do."""
import os
import re
import subprocess
import sys
import unittest

COMPILER, FLAGS = sys.argv.pop(1), sys.argv.pop(1)
TYPES = """
#include <simwarp/messaging.hpp>
using namespace simwarp;
struct Customer : Process { Task body() override { co_return; } };
struct Visit { Ref<Customer> who; };
struct Booking {
  Ref<Customer> who;
  template <class Archive> void serialize(Archive& archive, unsigned) { archive & who; }
};
struct Note { const int* where; };
"""


class Refusals(unittest.TestCase):
    def expect(self, statement: str, advice: str) -> None:
        with self.subTest(statement):
            done = subprocess.run([COMPILER, "-std=c++20", "-fsyntax-only", *FLAGS.split(";"), "-x", "c++", "-"],
                                  input=f"{TYPES}void f(Ref<Customer> customer) {{ {statement}; }}\n", text=True,
                                  capture_output=True, env={**os.environ, "LC_ALL": "C"}, timeout=300)
            errors = [line for line in done.stderr.splitlines() if " error: " in line]
            self.assertEqual(len(errors), 1, done.stderr)
            self.assertIn(advice, errors[0])
            # The way to a member leads through its serialize(). Newer compilers also quote the source of each stage.
            remarks = [line for line in done.stderr.splitlines() if not re.match(r" *\d* \|", line)]
            self.assertLess(len(remarks), 35 if "Booking" in statement else 18, done.stderr)

    def test_a_process_or_a_ref(self) -> None:
        for statement in ("send(1, customer)", "send(1, delay(1), *customer)", "send(1, delay(1), customer.get())",
                          "on<Ref<Customer>>([](Ref<Customer>) {}); send(1, customer)", "send(1, Booking{customer})"):
            self.expect(statement, "send its data in a struct and spawn a process on arrival")

    def test_a_struct_that_holds_one(self) -> None:
        self.expect("send(1, Visit{customer})", "must hold no process or Ref")

    def test_a_pointer_in_a_question(self) -> None:
        self.expect("static_cast<void>(ask(1, Note{}))", "pass the values")


unittest.main()
