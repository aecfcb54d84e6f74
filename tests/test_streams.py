from neatlab.core.streams import Purpose, episode_seeds, named_stream, stream


def test_a_named_stream_repeats():
    def draw(generation, name):
        return named_stream(stream(1, generation, Purpose.BREEDING), name).random()

    assert draw(2, "steps") == draw(2, "steps")
    assert len({draw(2, "steps"), draw(3, "steps"), draw(2, "scales")}) == 3


def test_a_named_stream_leaves_its_parent_alone():
    parent = stream(1, 2, Purpose.BREEDING)
    named_stream(parent, "steps").random()
    assert parent.random() == stream(1, 2, Purpose.BREEDING).random()


def test_no_two_purposes_share_an_episode():
    remainders = [set(episode_seeds(1, 0, purpose, 50) % 4) for purpose in Purpose]
    assert remainders == [{0}, {1}, {2}, {3}]
