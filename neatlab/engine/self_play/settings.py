"""These settings say whom the networks of a task for two play, and how a champion is chosen."""

import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from neatlab.core.files import pack_text, unpack_text
from neatlab.network.document import NetworkDocument
from neatlab.network.network import Network
from neatlab.settings.declaration import Effect, Section, setting

# fmt: off


class SelfPlaySettings(Section, name="self_play", title="Opponents"):
    opponents: Literal["own past", "coach", "saved champion"] = setting(
        "own past", "Opponents",
        "Whom the networks train against. own past: the champion in half of the games, and the "
        "hall of fame in the rest. coach: the game's scripted player, or a random one if it has "
        "none. saved champion: the one that --against gave the run.",
        effect=Effect.FITNESS, common=True)
    hall: int = setting(
        8, "Hall of fame",
        "How many earlier champions are kept as opponents, and to rate new ones by. They are "
        "spread over the later half of the run.", 1, 50)
    games: int = setting(
        32, "Games for the title",
        "A challenger plays the champion this many times from each seat, and the hall of fame as "
        "often in all.", 2, 500)
    saved: str = setting(
        "", "Saved champion", "The network of the saved champion. neatlab fills this in.",
        effect=Effect.FITNESS, hidden=True)
    # fmt: on

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.opponents == "saved champion" and not self.saved:
            yield "self_play.opponents", "the run has no saved champion. Give one with --against."
        try:
            self.saved_network()
        except (ValueError, zlib.error):
            yield "self_play.saved", "this is not a network as neatlab writes it. Use --against."

    def unused(self) -> Iterator[str]:
        if self.opponents != "saved champion":
            yield "saved"

    def saved_network(self) -> Network | None:
        return _unpacked(self.saved) if self.saved else None


def training_against(network: Network) -> dict[str, str]:
    """Return the changes to settings that make a run train against this network."""
    packed = pack_text(NetworkDocument.of(network).model_dump_json())
    return {"self_play.opponents": "saved champion", "self_play.saved": packed}


@lru_cache(maxsize=4)
def _unpacked(text: str) -> Network:
    return NetworkDocument.model_validate_json(unpack_text(text)).network()
