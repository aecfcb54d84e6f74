"""Games share these colours. A pair holds one for the light theme and one for the dark."""

Colour = str | tuple[str, str]

PAGE = "#ffffff", "#1b1f26"  # what lies around a picture in the window
FLOOR = "#fafbfc", "#101318"
INK = "#1b1f27", "#e8ebf0"
GREY = "#8b94a3"
PLAYER = "#00a070", "#2fd0a0"
RIVAL = "#e8825a"  # the other player of a game for two
SENSOR = "#f0a020"
POINTED_OUT = "#56b4e9"  # the sensor of the input under the mouse
FOOTPRINT = "#0072b2", "#56b4e9"
DANGER = "#e06aa8"


def themed(colour: Colour, is_dark: bool) -> str:
    chosen = colour if isinstance(colour, str) else colour[is_dark]
    if not isinstance(chosen, str):
        raise TypeError(f'A colour is "#rrggbb" or a (light, dark) pair of those, not {colour}.')
    return chosen
