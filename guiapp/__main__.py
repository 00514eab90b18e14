import sys

from guiapp.cli import main

sys.exit(main())
