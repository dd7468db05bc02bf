"""Reads sentences one after another. Only this module changes the store."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Sequence
from math import log1p
from typing import get_args

from msgspec import Struct, field
from msgspec.structs import replace

from percproof.documents.model import Prose
from percproof.expr.definitions import Definition
from percproof.facts.store import PASSING, SENTENCE, Equation, Fact, Store, Turn, Withdrawal
from percproof.goals import Trait, Variable
from percproof.prose.functions import CLASSES
from percproof.prose.phrases import features, find, grammar
from percproof.prose.places import Place, places
from percproof.prose.sentences import Sentence
from percproof.prose.statements import Remark
from percproof.steps.clauses import ClauseReader, set_aside
from percproof.steps.declaring import described, looking_ahead
from percproof.steps.passages import Lemma
from percproof.steps.questions import as_lemma
from percproof.steps.sites import Setting, Site
from percproof.steps.slipping import clashes, marked
from percproof.steps.step import Step
from percproof.symbols.table import SymbolTable

_CONTEXT = 30  # steps
_DOUBT = re.compile(r"\s*[(（]?[?？]{2}")


class SentenceReader(Struct):
    setting: Setting
    store: Store
    steps: list[Step] = field(default_factory=list)
    labelled: list[Site] | None = field(default_factory=list)  # each as it was just before, if they are wanted
    # Of the present passage, if it has subjects.
    sites: dict[int, Site] = field(default_factory=dict)  # by step
    lemmas: deque[Lemma] = field(default_factory=lambda: deque(maxlen=16))
    _last: Sentence | None = None
    _clauses: ClauseReader = field(default_factory=ClauseReader)
    _explaining: set[int | str] = field(default_factory=set)  # the origins of the clauses that have served as a "where"

    def read(self, sentence: Sentence, following: Sequence[Sentence] = ()) -> None:
        self.store.now = sentence.moment
        self._turn(sentence)
        own, table = places(sentence, following[0] if following else None, self._last), SymbolTable(self.store)
        self._last = sentence
        if not own:
            return
        explaining = next((later for later in following if later.mentions), None)
        where = places(explaining) if explaining and grammar(r"\W*<explaining>").match(explaining.text) else []
        said = list(described([Site(self.setting, table, place) for place in own]))
        for place in own:
            site = Site(self.setting, table, place, self.lemmas)
            # What is said of a symbol holds from the start of the sentence, but a new meaning only from its place.
            for about, change in said:
                if about is place if isinstance(change, Fact) and change.introduces else place is own[0]:
                    self.store.record(change)
            if grammar("<otherwise>").search(place.mention.before):
                cases = [fact for facts in self.store.facts.values() for fact in facts if fact.reach == SENTENCE]
                self.store.record(Withdrawal([fact for fact in cases if fact.source == "text"]))
            if (order := place.mention.order) and order.keyword == "ignore":
                reason = " ".join(piece.text for piece in order.pieces if isinstance(piece, Prose)).strip()
                self._record(site, set_aside(site, f"ignored: {reason}"))
            else:
                self._clause(site, own, where)

    def context(self) -> tuple[bool, ...]:
        """All that a sentence may know of the steps before it: which of the latest are unaccounted for."""
        return tuple(map(_is_unaccounted, self.steps[-_CONTEXT:]))

    def _turn(self, sentence: Sentence) -> None:
        """Some words end the cases and the assumptions before them."""
        said = features("weights", sentence.text) if not sentence.directive else {}
        if "generalises" in said:
            over = (fact for fact in self.store.said_before() if fact.reach == PASSING or _is_number(fact))
            self.store.record(Withdrawal(list(over)))
        if "withdraws" in said:
            self.store.record(Withdrawal([fact for fact in self.store.said_before() if fact.is_hypothesis], True))
        traits = set() if sentence.directive else _traits_named(sentence.text.lower())
        if traits and any(one.feature == "undoes" for one in find("negations", sentence.text)):
            named = [fact for fact in self.store.said_before() if _gives_any(fact, traits)]
            self.store.record(Withdrawal(named, only_lapse=True))
        if said.keys() & {"changes", "generalises"}:
            self.store.record(Turn())

    def _clause(self, site: Site, own: Sequence[Place], where: Sequence[Place]) -> None:
        mention, start = site.place.mention, len(self.steps)
        is_given = mention.order is not None and mention.order.keyword == "given"
        if is_given:
            site = site.at(replace(site.place, mention=replace(mention, order=None), role="let"))
        borrowed = list(looking_ahead(site, own, where)) if mention.clause.signs or mention.formula.labels else []
        self._explaining |= {fact.origin for fact in borrowed if isinstance(fact.content, Definition)}
        self._record(site, borrowed)
        if mention.formula.labels and self.labelled is not None:
            self.labelled.append(self._kept(site))
        clashing = clashes(site)
        self._record(site, self._clauses.read(site, own, explains=site.place.origin in self._explaining))
        self.store.record(Withdrawal(borrowed))
        if is_given:
            self.steps[start:] = [
                Step(one.span, "condition", "given by a directive", one.tree) for one in self.steps[start:]
            ]
        elif clashing:
            self.steps[start:] = marked(site.place, clashing, self.steps[start:])
        if self.steps[start:] and _DOUBT.match(mention.after):
            self.steps[-1].doubted = True

    def _record(self, site: Site, found: Iterable[Step | Fact | Equation | Withdrawal | Turn]) -> None:
        for one in found:
            if not isinstance(one, Step):
                self.store.record(one)
            elif site.place.is_step:
                if self.setting.has_subjects and one.tree is not None:
                    self.sites[len(self.steps)] = self._kept(site)
                    self.lemmas += filter(None, [as_lemma(one)])
                if "step" in one.terms:
                    one.terms["open context"] = log1p(sum(self.context()))
                self.steps.append(one)

    def _kept(self, site: Site) -> Site:
        return replace(site, table=SymbolTable(self.store.copy()), lemmas=tuple(self.lemmas))


def _is_unaccounted(step: Step) -> bool:
    return step.role == "unread" or (not step.is_posed and (not step.readings or "one-sided" in step.terms))


def _traits_named(text: str) -> set[str]:
    """The properties whose stems the text has, as "without symmetry" has."""
    traits = {trait for trait in get_args(Trait) if trait[:-2] in text} - {"random", "identical"}
    return traits | {name for name in CLASSES if name.split()[-1] in text}


def _gives_any(fact: Fact, traits: set[str]) -> bool:
    if isinstance(said := fact.content, Remark):
        return said.kind == "condition" and said.words in traits
    if not isinstance(said, Variable):
        return False
    return not traits.isdisjoint([*said.traits, *["independent"] * bool(said.independent_of)])


def _is_number(fact: Fact) -> bool:
    return isinstance(fact.content, Definition) and fact.content.head.op == "sym" and fact.content.body.op == "num"
