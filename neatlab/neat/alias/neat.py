"""What `import neat` finds under `neatlab script`. It puts neatlab's modules in its own place."""

import sys

import neatlab.neat  # noqa: F401 - it imports all of its modules

sys.modules.update(
    (name.removeprefix("neatlab."), module)
    for name, module in list(sys.modules.items())
    if f"{name}.".startswith("neatlab.neat.")
)
