"""The numeric engine: it evaluates trees itself, in exact or ball arithmetic, and so decides every refutation."""

from percproof.engines.numeric.trials import allowance, counterexample, evaluate, replay, screen, trial
from percproof.engines.numeric.worlds import Worlds

__all__ = ["Worlds", "allowance", "counterexample", "evaluate", "replay", "screen", "trial"]
