"""Adds up JUnit reports: tally.py BROKEN_STAGES REPORT...

A stage that failed without a failed test to show for it, as the linters do, counts as one.
"""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcome(case):
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    return "passed" if case.find("skipped") is None else "skipped"


def main(broken, *reports):
    found = [report for report in reports if Path(report).exists()]
    counts = Counter(
        outcome(case) for report in found for case in ElementTree.parse(report).iter("testcase"))
    failed = max(counts["failed"], int(broken), len(reports) - len(found))
    if counts["skipped"]:
        print(f"{counts['skipped']} tests were skipped, for the reasons above")
    print(f"{counts['passed']} passed, {failed} failed")
    return 1 if failed or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
