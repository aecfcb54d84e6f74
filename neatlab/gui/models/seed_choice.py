"""The choice of a run's seed."""

from dataclasses import dataclass, field

from neatlab.core.streams import fresh_seed


@dataclass
class SeedChoice:
    """The seed of the open run, or of the next one. A new run gets a new seed unless locked."""

    value: int = field(default_factory=fresh_seed)
    is_locked: bool = False
    is_used: bool = False

    def offer(self, value: int) -> None:
        """Set the seed of the next run."""
        self.value = value
        self.is_used = False

    def use(self, value: int) -> None:
        self.value = value
        self.is_used = True

    def renew(self) -> None:
        if self.is_used and not self.is_locked:
            self.offer(fresh_seed())
