"""The subject API: what the symbols of a field mean. The built-in subjects use nothing else to plug in."""

from percproof.evidence import Finding, Witness
from percproof.knowledge.obligations import Obligation, Statement
from percproof.subjects.parts import Duty, Figure, Model, Notation, Passage, Subject, Theorem

__all__ = [
    "Duty",
    "Figure",
    "Finding",
    "Model",
    "Notation",
    "Obligation",
    "Passage",
    "Statement",
    "Subject",
    "Theorem",
    "Witness",
]
