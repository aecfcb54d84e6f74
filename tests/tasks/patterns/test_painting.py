"""A network paints a picture, and so does each of its nodes."""

import colorsys

import numpy as np
import pytest
from building import network_of

from neatlab.tasks.patterns.painting import colours_of, paint, paint_node

OUTPUTS = [(key, 0, "identity") for key in (3, 4, 5)]
RING = network_of(3, 3, [*OUTPUTS, (9, 0, "gauss")], [(2, 5, 2), (-1, 5, -1), (0, 9, 3), (9, 3, 1)])
BLUE, ORANGE = [86, 180, 233], [240, 164, 50]


def test_there_is_a_line_of_light_where_brightness_crosses_zero():
    row = paint(RING, 200)[100].sum(axis=1)
    assert row[100:].argmax() == pytest.approx(50, abs=3)  # at a distance of one half


def test_a_larger_picture_has_the_same_colours_in_the_same_places():
    difference = paint(RING, 450)[4::9, 4::9].astype(int) - paint(RING, 50)
    assert np.abs(difference).max() <= 1


def test_the_hue_goes_all_round_the_colour_wheel():
    colours = colours_of(np.array([(hue, 0, 0.4) for hue in np.linspace(0, 7, 60)]))
    assert {int(6 * colorsys.rgb_to_hsv(*colour / 255)[0]) for colour in colours} == set(range(6))


def test_the_input_y_is_positive_at_the_top():
    picture = paint_node(RING, 1, 300)
    assert (picture[0, 7].tolist(), picture[-1, 7].tolist()) == (BLUE, ORANGE)


def test_a_gauss_of_x_is_a_stripe_down_the_middle():
    picture = paint_node(RING, 9, 31)
    assert (picture[:, 15] == BLUE).all()
    assert picture[:, [0, -1]].max() < 30
