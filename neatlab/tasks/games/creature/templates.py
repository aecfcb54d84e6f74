"""These bodies come with neatlab. Each faces right, which is the way to run."""

from neatlab.tasks.games.creature.body import Body

# fmt: off
TEMPLATES = {
    "dog": Body(
        # The hip, the back, the shoulder and the head; then each leg's knee and foot.
        joints=((-0.7, 0.9), (0.0, 1.2), (0.7, 0.9), (1.2, 1.35),
                (-0.42, 0.47), (-0.75, 0.0), (0.42, 0.47), (0.75, 0.0)),
        bones=((0, 1), (1, 2), (0, 2), (1, 3), (2, 3), (0, 4), (4, 5), (2, 6), (6, 7)),
        muscles=((1, 4), (0, 5), (1, 6), (2, 7)),
        head=3,
    ),
    "worm": Body(
        joints=((-1.4, 0.0), (-1.0, 0.45), (-0.6, 0.0), (-0.2, 0.5),
                (0.2, 0.0), (0.6, 0.5), (1.0, 0.0), (1.3, 0.65)),
        bones=((0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (5, 6), (6, 7)),
        muscles=((0, 2), (1, 3), (2, 4), (3, 5), (4, 6), (5, 7)),
        head=7,
    ),
    "biped": Body(
        # The hip, the tail, the chest and the head; then each leg's knee and foot.
        joints=((0.0, 1.0), (-0.55, 1.2), (0.45, 1.25), (0.4, 1.75),
                (-0.1, 0.48), (-0.55, 0.0), (0.42, 0.6), (0.35, 0.0)),
        bones=((0, 1), (1, 2), (0, 2), (2, 3), (1, 3), (0, 4), (4, 5), (0, 6), (6, 7)),
        muscles=((1, 4), (0, 5), (2, 6), (0, 7)),
        head=3,
    ),
    "frog": Body(
        # The hip, the back, the chest and the head; the knee, heel and toe; the elbow and hand.
        joints=((-0.6, 0.6), (0.0, 1.0), (0.5, 0.65), (0.8, 1.05),
                (-0.1, 0.35), (-0.85, 0.1), (-0.3, 0.0), (0.4, 0.3), (0.7, 0.0)),
        bones=((0, 1), (1, 2), (0, 2), (1, 3), (2, 3), (0, 4), (4, 5), (5, 6), (2, 7), (7, 8)),
        muscles=((1, 4), (0, 5), (4, 6), (1, 7), (2, 8)),
        head=3,
    ),
}
# fmt: on
