"""Print a table of results."""

import sys

from kg.output import records, with_intervals, write_table


def show(title, frame):
    frame = with_intervals(frame) if "roc50_low" in frame else frame
    print(f"\n{title}")
    write_table(records(frame), list(frame.columns), sys.stdout)
    sys.stdout.flush()
