"""This module plots the champion's score or rating, up to the generation that a film shows."""

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from neatlab.exchange.figures import number
from neatlab.exchange.film.lettering import FINENESS, Style, width_of, write
from neatlab.exchange.film.story import Story
from neatlab.exchange.palette import Palette

MOST_POINTS = 400
LOOK_AHEAD = 3  # the axis ends at this multiple of the generation, so early gains are not squeezed
SHORTEST_AXIS = 10  # generations
MARGIN, FOOT = 9, 28  # pixels


def curve_picture(
    story: Story, generation: float, size: tuple[int, int], palette: Palette
) -> Image.Image:
    """Draw the curve up to a generation, with a dot for each scene and a mark for new rules."""
    scores = story.progress
    known = np.flatnonzero(np.isfinite(scores))
    if not len(known):
        return Image.new("RGB", size, palette.card)
    low, high = scores[known].min(), scores[known].max()
    low = 0 if 0 < low < high / 2 and not story.is_rated else low
    end = min(len(scores) - 1, round(max(generation * LOOK_AHEAD, SHORTEST_AXIS)))
    label = Style(13, palette.muted)
    left = max(width_of(number(each), label) for each in (low, high)) + MARGIN + 5
    right, top, bottom = size[0] - MARGIN, MARGIN, size[1] - FOOT

    def points(generations: np.ndarray) -> list[tuple[float, float]]:
        reached = np.interp(generations, known, scores[known])
        heights = (reached - low) / (high - low) if high > low else np.ones(len(reached))
        x = left + generations / max(end, 1) * (right - left)
        return list(zip(x * FINENESS, (bottom - heights * (bottom - top)) * FINENESS, strict=True))

    fine = Image.new("RGB", (size[0] * FINENESS, size[1] * FINENESS), palette.card)
    pen = ImageDraw.Draw(fine, "RGBA")
    tint = (*ImageColor.getrgb(palette.green), 36)
    whole = np.arange(0, generation, int(generation) // MOST_POINTS + 1)
    line = points(np.r_[whole, generation, generation])
    floor = bottom * FINENESS
    for y in top * FINENESS, floor:
        pen.line([left * FINENESS, y, right * FINENESS, y], palette.line, FINENESS)
    pen.polygon([*line, (line[-1][0], floor), (line[0][0], floor)], tint)
    for x, _ in points(np.array([at for at in story.rule_changes if at <= generation])):
        pen.line([x, top * FINENESS, x, floor], palette.orange, FINENESS)
    pen.line(line, palette.green, round(2.5 * FINENESS), "curve")
    passed = [each.scored for each in story.moments if each.scored < generation]
    for point in points(np.array(passed)):
        pen.circle(point, 4 * FINENESS, palette.card, palette.green, 2 * FINENESS)
    pen.circle(line[-1], MARGIN * FINENESS - 1, (*tint[:3], 70))
    pen.circle(line[-1], 5 * FINENESS, palette.green)

    picture = fine.reduce(FINENESS)
    for value, y in {low: bottom, high: top}.items():
        write(picture, number(value), (left - MARGIN - 5, y), label, "rm")
    write(picture, "0", (left, size[1] - 4), label, "ms")
    write(picture, "generation", ((left + right) / 2, size[1] - 4), label, "ms")
    write(picture, f"{end:,}" if end else "", (size[0], size[1] - 4), label, "rs")
    return picture
