from itertools import product

from toolbox.routes import steps_from


def test_routes_on_an_open_board_are_the_shortest():
    for a, b in product(range(24), repeat=2):
        assert all(steps == abs(x - a) + abs(y - b) for (x, y), steps in steps_from((a, b), 24).items())
