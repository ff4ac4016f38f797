import random

from toolbox.spelling import distance


def test_one_typo_is_one_edit():
    draw = random.Random(1)
    for _ in range(15_000):
        word, at = "".join(draw.choices("abcdef", k=10)), draw.randrange(10)
        assert distance(word, word[:at] + "z" + word[at + 1 :]) == 1
