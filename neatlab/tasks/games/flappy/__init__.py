"""In this game a bird flaps against gravity, through the gaps in a row of pipes."""
