import random

from toolbox.runs import decode, encode


def test_text_survives_a_round_trip():
    draw = random.Random(1)
    for _ in range(25_000):
        text = "".join(draw.choice("abc") * draw.randint(1, 15) for _ in range(8))
        assert decode(encode(text)) == text
