from math import isqrt

from toolbox.primes import primes_below


def test_the_sieve_agrees_with_trial_division():
    slow = [n for n in range(2, 250_000) if all(n % divisor for divisor in range(2, isqrt(n) + 1))]
    assert set(primes_below(250_000)).symmetric_difference(slow) == set()
