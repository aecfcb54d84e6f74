"""The seed in the toolbar."""

from dataclasses import dataclass, field

from neatlab.streams import fresh_seed


@dataclass
class SeedChoice:
    """That of the run on show, or of the next one. Only a locked seed serves two runs."""

    value: int = field(default_factory=fresh_seed)
    is_locked: bool = False
    is_used: bool = False

    def offer(self, value: int) -> None:
        """For the next run."""
        self.value = value
        self.is_used = False

    def use(self, value: int) -> None:
        self.value = value
        self.is_used = True

    def renew(self) -> None:
        if self.is_used and not self.is_locked:
            self.offer(fresh_seed())
