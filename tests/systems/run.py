#!/usr/bin/env python3
"""Tests a built program or a download on this system, or a Windows one under Wine. It needs only Python."""
import argparse
import json
import sys
import unittest
from pathlib import Path

import harness
import same_bytes_test

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("program", type=Path, help="the program, or an archive made by scripts/release")
parser.add_argument("--record", type=Path, metavar="FILE", help="only note the digests of its bakes")
parser.add_argument("--compare", type=Path, metavar="FILE", help="test too that its bakes have those digests")
parser.add_argument("--through", action="append", default=[], metavar="WORD", help="of an emulator's command")
parser.add_argument("-k", metavar="TEXT", default="", help="only the tests whose names hold it")
arguments = parser.parse_args()

with harness.program_at(arguments.program, arguments.through):
    if arguments.record:
        arguments.record.write_text(json.dumps(same_bytes_test.record(), indent=1))
        sys.exit(0)
    modules = ["command_line_test", "interruption_test"]
    if harness.program.for_windows:
        modules.append("windows_test")
    if harness.program.download:
        modules.append("download_test")
    if arguments.compare:
        same_bytes_test.expected = json.loads(arguments.compare.read_text())
        modules.append("same_bytes_test")
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{arguments.k}*"]
    result = unittest.TextTestRunner(verbosity=2).run(loader.loadTestsFromNames(modules))
    sys.exit(0 if result.testsRun > 0 and result.wasSuccessful() else 1)
