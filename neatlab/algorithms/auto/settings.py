"""The settings of the learner."""

from collections.abc import Iterator

from neatlab.settings.declaration import Effect, Section, setting

# fmt: off


class LearnerSettings(Section, name="learner", title="Learner"):
    enabled: bool = setting(
        True, "Learn from every step",
        "A critic learns from every genome's steps, and teaches one more network by gradient. The "
        "steps go to that learner or to evolution, whichever is getting somewhere.", common=True)
    hidden: int = setting(
        64, "Hidden nodes", "The learner's network has this many hidden nodes, or fewer if the "
        "limit on connections leaves no room for them.", 1, 256, effect=Effect.NEW_RUN)

    def unused(self) -> Iterator[str]:
        if not self.enabled:
            yield "hidden"
