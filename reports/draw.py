"""Draws a collsim result: draw.py FORMAT [CHART] < result.json > picture.

Exits with 2 for a result that cannot be drawn, and with 3 if this Python lacks a module.
"""

import json
import sys

_ADVICE = "save it again with --json, and leave it as it is"


def main(file_format: str, chart: str = "") -> int:
    try:
        from collsim_reports.render import NothingToDraw, render
    except ImportError as missing:
        print(missing, file=sys.stderr)
        return 3
    try:
        sys.stdout.buffer.write(render(json.load(sys.stdin.buffer), file_format, chart))
        return 0
    except NothingToDraw as reason:
        complaint = str(reason)
    except KeyError as field:
        complaint = f"the result lacks the field {field}; {_ADVICE}"
    except Exception as cause:  # an edited result can trip any line of any chart
        complaint = f"the result is not as collsim writes it ({cause}); {_ADVICE}"
    sys.stderr.buffer.write(complaint.encode(errors="replace"))
    return 2


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
