"""This module declares Flappy's settings. The sky is 100 units high, and a second has 60 steps."""

from neatlab.settings.declaration import Effect, Section, setting

# fmt: off


class FlappySettings(Section, name="flappy", title="Flappy"):
    gap: float = setting(
        18.5, "Gap", "The height of a pipe's opening. The sky is 100 high, and the bird 5.", 12, 50,
        effect=Effect.RULES, common=True)
    speed: float = setting(
        40.0, "Speed", "How far the bird flies in a second.", 15, 100,
        effect=Effect.RULES, common=True)
    spacing: float = setting(
        48.0, "Pipe spacing", "From one pipe to the next.", 30, 120, effect=Effect.RULES,
        common=True)
    shift: float = setting(
        40.0, "Gap shift", "How much higher or lower an opening may lie than the one before.",
        0, 70, effect=Effect.RULES)
    gravity: float = setting(
        260.0, "Gravity", "How fast a falling bird gains speed.", 50, 600, effect=Effect.RULES)
    flap: float = setting(
        70.0, "Flap strength", "The upward speed of a flap.", 20, 150, effect=Effect.RULES)
    pipes: int = setting(
        100, "Pipes", "How many a full course has. Passing 95% of them solves the game.", 1, 2000,
        effect=Effect.RULES)
