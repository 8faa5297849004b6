"""Build the site in the folder named."""

import sys
from pathlib import Path

from cardwright.errors import CardwrightError
from cardwright.web.site.build import build

try:
    folder = Path(sys.argv[1] if sys.argv[1:] else "site")
    size = build(folder)
except (CardwrightError, OSError) as error:
    sys.exit(f"the site was not built: {error}")
print(f"The site is in {folder}/, and takes {size / 1e6:.1f} MB.")
