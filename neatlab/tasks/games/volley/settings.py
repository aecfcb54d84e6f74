"""This module declares Volley's settings. The court is 48 wide, and a second has 30 steps."""

from neatlab.settings.declaration import Effect, Section, setting

USUAL_GRAVITY = 29.4

# fmt: off


class VolleySettings(Section, name="volley", title="Volley"):
    gravity: float = setting(
        USUAL_GRAVITY, "Gravity", "How fast the ball and the players gain speed as they fall.",
        10, 60, effect=Effect.RULES, common=True)
    net: float = setting(
        3.5, "Net height", "The height of the net. The ground is at 1.5, and a player is 1.5 tall.",
        2, 8, effect=Effect.RULES, common=True)
    return_reward: float = setting(
        1.0, "Reward for returns",
        "In training, a deep return over the net adds about this to a player's fitness, and a "
        "short one less. Winning the rally adds 1. At 0, only winning counts.", 0, 3,
        effect=Effect.FITNESS)
