import os
from pathlib import Path

from hypothesis import settings

# Relative, since Qt takes a drive's colon for a separator.
SCREEN = os.path.relpath(Path(__file__).with_name("screen.json"))
os.environ["QT_QPA_PLATFORM"] = f"offscreen:configfile={SCREEN}"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
