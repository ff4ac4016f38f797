import random

from toolbox.sorting import merge_sort


def test_it_agrees_with_the_built_in_sort():
    draw = random.Random(1)
    for _ in range(8000):
        items = draw.choices(range(100), k=30)
        assert merge_sort(items) == sorted(items)
