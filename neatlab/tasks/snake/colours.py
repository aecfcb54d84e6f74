"""What the colours of Snake's rays mean. They read on a light board and on a dark one."""

RAY_COLOURS = {"fruit": "#f0a020", "body": "#e06aa8", "wall": "#8b94a3"}
