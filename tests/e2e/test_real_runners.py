"""Each profile against its real runner: list, select, run, record."""

import pytest
from runner_kit import needs_all_runners, play_recipe, play_run
from runner_samples import CHEAP, SLOW

SAMPLES = [pytest.param(sample, id=sample.profile) for sample in CHEAP]
SAMPLES += [pytest.param(sample, id=sample.profile, marks=needs_all_runners) for sample in SLOW]


@pytest.mark.parametrize("sample", SAMPLES)
def test_the_recipe_runs_exactly_the_subset(project, serve, sample):
    # Only a server gives every bin a test when there is no snapshot.
    project.env |= serve().env
    sample.set_up(project)
    play_recipe(project, sample)


@pytest.mark.parametrize("sample", [sample for sample in SAMPLES if sample.values[0].command])
def test_run_runs_exactly_the_subset(project, sample):
    sample.set_up(project)
    play_run(project, sample)
