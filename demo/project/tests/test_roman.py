import random

from toolbox.roman import from_roman, to_roman


def test_numbers_survive_a_round_trip():
    for number in random.Random(1).choices(range(1, 4000), k=60_000):
        assert from_roman(to_roman(number)) == number
