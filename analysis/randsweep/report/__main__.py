"""python -m randsweep.report: randsweep-report, without installing the package."""

import sys

from randsweep.report.cli import main

sys.exit(main())
