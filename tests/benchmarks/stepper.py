"""Times steps when asked, in the checkout that it runs in. Each line read is a tab's key."""

import sys

from tests.benchmarks.timing import window
from tests.benchmarks.window import key_step

with window(samples=int(sys.argv[1])) as app:
    for key in sys.stdin:
        print(key_step(app.press(key.strip()).settle(timeout=600)), flush=True)
