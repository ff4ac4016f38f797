from toolbox.money import split


def test_no_cent_is_lost_and_shares_are_fair():
    for cents in range(5000):
        for people in range(1, 40):
            shares = split(cents, people)
            assert sum(shares) == cents and max(shares) - min(shares) <= 1
