import random

from toolbox.intervals import merge


def points(intervals):
    return {point for start, end in intervals for point in range(start, end)}


def test_merging_covers_the_same_points():
    draw = random.Random(1)
    for _ in range(25_000):
        intervals = [(start, start + draw.randint(1, 20)) for start in draw.choices(range(100), k=8)]
        assert points(merge(intervals)) == points(intervals)
