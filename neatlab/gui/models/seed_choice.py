"""The choice of a run's seed."""

from dataclasses import dataclass, field

from neatlab.core.streams import fresh_seed


@dataclass
class SeedChoice:
    """The seed of the open run, or of the next one. A new run gets a new seed unless locked."""

    value: int = field(default_factory=fresh_seed)
    is_locked: bool = False
    is_used: bool = False

    def offer(self, value: int, is_used: bool = False) -> None:
        """Set the seed of the next run or, if it `is_used`, of the open one."""
        self.value, self.is_used = value, is_used

    def renew(self) -> None:
        if self.is_used and not self.is_locked:
            self.offer(fresh_seed())
