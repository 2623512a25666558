"""`python -m app.cli` is `benchtable`, for a checkout that is not installed."""

import sys

from app.cli.main import main

sys.exit(main())
