"""The small integers behind edge cases. Hypothesis is good at these: its lists are rich in zeros, ones and ties."""

from functools import cache
from tempfile import TemporaryDirectory

POOL_SIZE = 48
# Hypothesis also tries the constants of imported modules, but none as small as these, so imports change nothing.
_LARGEST = 6


@cache
def pool(seed: int) -> tuple[tuple[int, ...], ...]:
    import hypothesis
    from hypothesis import configuration, strategies

    found: list[tuple[int, ...]] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=POOL_SIZE,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=hypothesis.Verbosity.quiet,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategies.tuples(*[strategies.sampled_from(_by_size())] * 12))
    def collect(numbers: tuple[int, ...]) -> None:
        found.append(numbers)

    with TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            collect()
        finally:
            configuration.set_hypothesis_home_dir(None)
    return tuple(found)


def _by_size() -> list[int]:
    return [0, 1, -1, 0, 1, -1, 2, -2, *range(-_LARGEST, _LARGEST + 1)]
