from datetime import date

from toolbox.dates import day_of_year


def test_every_day_of_five_centuries():
    for ordinal in range(date(1700, 1, 1).toordinal(), date(2200, 1, 1).toordinal()):
        day = date.fromordinal(ordinal)
        assert day_of_year(day.year, day.month, day.day) == day.timetuple().tm_yday
