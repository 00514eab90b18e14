"""How many threads share the work on a large table."""

import os

# One more than the cores, since each often waits for the interpreter's lock. Each holds a block
# of text in memory, and the one thread that reads the file can feed only so many.
THREADS = min((os.cpu_count() or 1) + 1, 4)
