"""Under `neatlab script`, `import neat` finds this file, which swaps in neatlab.neat."""

import sys

import neatlab.neat  # noqa: F401 - it imports all of its modules

sys.modules.update(
    (name.removeprefix("neatlab."), module)
    for name, module in list(sys.modules.items())
    if f"{name}.".startswith("neatlab.neat.")
)
