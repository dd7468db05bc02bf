"""The small integers behind edge cases. Hypothesis is good at these: its examples are rich in zeros and ties."""

from functools import cache

POOL_SIZE = 32


@cache
def pool(seed: int) -> tuple[tuple[int, ...], ...]:
    import hypothesis
    from hypothesis import strategies

    # Each integer is the end of a short walk. Drawing one directly would make Hypothesis mine the source of every
    # imported module for constants, which is slow, and store them in the working directory.
    walks = strategies.lists(strategies.booleans(), max_size=4).map(lambda steps: 2 * sum(steps) - len(steps))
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
    @hypothesis.given(strategies.tuples(*[walks] * 8))
    def collect(numbers: tuple[int, ...]) -> None:
        found.append(numbers)

    collect()
    return tuple(found)
