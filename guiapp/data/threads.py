"""How many threads share the work on a large table."""

import os

THREADS = min(os.cpu_count() or 1, 8)
