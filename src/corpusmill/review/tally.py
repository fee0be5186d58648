"""From single rows and their causes to counts by stage, by source and by cause."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from corpusmill.review.compare import Changes
from corpusmill.review.examples import Examples
from corpusmill.review.factors import Cause
from corpusmill.review.privacy import Screen
from corpusmill.review.result import Change, Counts, Example, RuleDrops, StageCause, StageDiff, Story
from corpusmill.review.tables import TABLES
from corpusmill.review.wording import describe_cause


class _Event(NamedTuple):
    change: Change
    id: str
    source: str
    example: Callable[[], Example]


def _most_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))


def _sources(events: list[_Event]) -> dict[str, int]:
    """A record that is removed and dropped counts once."""
    return _most_first(Counter({event.id: event.source for event in events}.values()))


class Tally:
    def __init__(self, examples: Examples, screen: Screen, most_examples: int, changes: dict[str, Changes]) -> None:
        deltas = (delta for own in changes.values() for delta in own.deltas)
        self._new_ids = {delta.old.id: delta.side.id for delta in deltas if delta.old and delta.change == "moved"}
        self._dropped_later = {*changes["filter"].new_drops, *changes["dedup"].new_drops, *changes["score"].new_drops}
        self._examples, self._screen, self._most = examples, screen, most_examples
        self._stories: dict[Cause, Story] = {}

    def stories(self) -> list[Story]:
        """Plain causes before side effects; of each, those with the most effect first."""

        def rank(story: Story) -> tuple[bool, int, str]:
            return story.is_side_effect, -sum(counts.total for counts in story.stages.values()), story.text

        return sorted(self._stories.values(), key=rank)

    def add_stage(self, stage: str, changes: Changes) -> StageDiff:
        """Stages must come in the pipeline's order."""
        result = StageDiff(unit=TABLES[stage].unit if stage in TABLES else "pages")
        by_cause, by_story = defaultdict(list), defaultdict(list)
        for cause, event in sorted(self._events(stage, changes), key=lambda pair: pair[1].source):
            result.count(event.change)
            result.sources.setdefault(event.source, Counts()).count(event.change)
            by_cause[cause].append(event)
            by_story[cause._replace(rule="")].append((cause.rule, event))
        for cause, events in by_cause.items():
            told = self._story(cause)
            own = StageCause(kind=told.kind, text=told.text, factors=told.factors, rule=cause.rule)
            own.sources, own.examples = _sources(events), self._pick(events)
            for event in events:
                own.count(event.change)
            result.causes.append(own)
        result.causes.sort(key=lambda cause: (-cause.total, cause.text, cause.rule))
        for cause, ruled in by_story.items():
            self._continue(self._story(cause), stage, ruled)
        return result

    def _events(self, stage: str, changes: Changes) -> Iterator[tuple[Cause, _Event]]:
        name, examples = self._screen.name, self._examples
        for delta in changes.deltas:
            # What moved and was then dropped has its old id here, and its new one in the ledger.
            drop = changes.new_drops.get(self._new_ids.get(delta.side.id, "")) if delta.change == "removed" else None
            own = drop or delta.side
            yield delta.cause, _Event(delta.change, own.id, name(own.source), partial(examples.of_row, stage, delta))
        for (change, drop_id), cause in changes.drop_causes.items():
            drop = (changes.new_drops if change == "dropped" else changes.old_drops)[drop_id]
            yield cause, _Event(change, drop_id, name(drop.source), partial(examples.of_drop, stage, change, drop))

    def _story(self, cause: Cause) -> Story:
        if (key := cause._replace(rule="")) not in self._stories:
            factors = [self._screen.factor(factor) for factor in cause.factors]
            self._stories[key] = Story(cause.via or factors[0].kind, describe_cause(factors, cause.via), factors)
        return self._stories[key]

    def _continue(self, story: Story, stage: str, ruled: list[tuple[str, _Event]]) -> None:
        counts, by_rule = Counts(), defaultdict(list)
        for rule, event in ruled:
            counts.count(event.change)
            if event.change == "dropped":
                by_rule[rule].append(event)
        if not story.stages:
            dropped = {event.id for _, event in ruled if event.change == "dropped"}
            dropped |= {event.id for _, event in ruled if event.change == "added" and event.id in self._dropped_later}
            story.sources = _sources([event for _, event in ruled])
            story.examples = self._pick([event for _, event in ruled if event.id not in dropped])
        story.stages[stage] = counts
        for rule, events in sorted(by_rule.items(), key=lambda pair: (-len(pair[1]), pair[0])):
            story.rules.append(RuleDrops(stage, rule, len(events), _sources(events), self._pick(events)))

    def _pick(self, events: list[_Event]) -> list[Example]:
        """One for each kind of change and each source, before a second of any."""
        by_kind: Counter[str] = Counter()
        by_source: Counter[tuple[str, str]] = Counter()
        ranked: dict[str, tuple[int, int, int]] = {}
        for place, event in enumerate(events):
            if event.id not in ranked:
                repeats = by_source[event.change, event.source]
                ranked[event.id] = repeats, by_kind[event.change], place
                by_source[event.change, event.source] += 1
                by_kind[event.change] += not repeats
        return [events[place].example() for *_, place in sorted(ranked.values())[: self._most]]
