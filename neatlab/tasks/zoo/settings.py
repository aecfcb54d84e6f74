"""This module declares the settings of a PettingZoo environment."""

from collections.abc import Iterator

from pydantic import JsonValue

from neatlab.settings.declaration import Effect, Section, setting

FAMILIES = ("atari", "butterfly", "classic", "sisl")  # PettingZoo's ids begin with one of these

# fmt: off


class ZooSettings(Section, name="pettingzoo", title="PettingZoo"):
    id: str = setting(
        "classic/tictactoe-v3", "Id", "The id under which PettingZoo knows the environment.",
        effect=Effect.NEW_RUN)
    options: dict[str, JsonValue] = setting(
        {}, "Options", "Keyword arguments for the environment, such as {max_cycles = 20}.",
        effect=Effect.RULES, common=True)
    step_limit: int = setting(
        1_000, "Step limit", "A game is cut after a player has made this many moves.", 1, 100_000,
        effect=Effect.RULES)

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if "render_mode" in self.options:
            yield "pettingzoo.options", "neatlab sets render_mode itself. Remove it."
