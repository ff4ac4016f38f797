import random

from toolbox.cards import check_digit


def test_any_mistyped_digit_is_noticed():
    draw = random.Random(1)
    for _ in range(12_000):
        number, at = "".join(draw.choices("0123456789", k=15)), draw.randrange(15)
        assert len({check_digit(number[:at] + digit + number[at + 1 :]) for digit in "0123456789"}) == 10
