"""Every story that could have led from the standing dice to a rest, and how likely each is."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from itertools import combinations
from typing import Literal, NamedTuple

from vision.follow.evidence import Evidence, Fate, Lying
from vision.follow.standing import EARLIER_ROLL, Known, Standing
from vision.follow.thresholds import LIKELY
from vision.reading import FOULS

BEAM, LEAST_SHARE = 24, 1e-4  # how many castings are followed, and how unlikely one may be beside the best
MOST_AWAY = 10  # of the dice out of sight, only the latest may have been kept
STRANGE = 0.03  # that a die which comes into view is none of those that left it, or shows another face
Cause = Fate | Literal["unthrown"]
Facts = dict[str, float]


class Part(NamedTuple):
    """What one die is in a story. One that was `brought` may be a known die that had been out of sight."""

    die: Lying
    role: Literal["thrown", "same", "brought", "nothing"]
    known: Known | None = None

    @property
    def stands(self) -> bool:
        return bool(self.known and self.known.stands)

    @property
    def turned(self) -> bool:
        return bool(self.known and self.known.differs_from(self.die.seen))

    @property
    def in_box(self) -> bool:
        return self.die.seen.status != "outside" and self.die.seen.confidence >= LIKELY


@dataclass(frozen=True)
class Casting:
    """A part for each die, and the log of its chance."""

    parts: tuple[Part, ...]
    log_chance: float

    @cached_property
    def thrown(self) -> list[Lying]:
        return sorted((part.die for part in self.parts if part.role == "thrown"), key=lambda die: die.seen.x)

    @cached_property
    def kept(self) -> list[Known]:
        """As they lie now."""
        return [known.lying_as(die.seen, die.id) for die, _, known in self.parts if known and known.stands]

    @cached_property
    def idle(self) -> list[Part]:
        """In the box, but neither thrown nor part of the roll."""
        return [part for part in self.parts if part.role in ("same", "brought") and part.in_box and not part.stands]

    @cached_property
    def fouls(self) -> list[Lying]:
        return [die for die in self.thrown if die.seen.status in FOULS]

    @cached_property
    def facts(self) -> Facts:
        return {
            "origins": self.log_chance,
            "turned": sum(part.turned and part.stands for part in self.parts),
            "strangers": sum(part.role == "brought" and part.die.arrived and not part.known for part in self.parts),
            "came back": sum(part.role == "brought" and bool(part.known) and not part.turned for part in self.parts),
            "no die": sum(part.role == "nothing" and part.die.seen.confidence > 0.99 for part in self.parts),
        }


class Story(NamedTuple):
    casting: Casting
    facts: Facts
    away: Sequence[Known] = ()  # in a throw, the standing dice that are out of sight
    threw: bool = False
    hidden: Sequence[Known] = ()  # those of them that were kept
    missing: int = 0  # dice that the roll lacks,
    cause: Cause = "none"  # and why

    @property
    def values(self) -> tuple[int, ...]:
        thrown = (die.seen.value for die in self.casting.thrown)
        return (*thrown, *(die.value for die in (*self.casting.kept, *self.hidden)))


@cache
def priors() -> Mapping[str, float]:
    """What each fact adds to the log of a story's chance. They are fitted with the judge, on other tables."""
    weights: dict[str, float] = json.loads(files("vision").joinpath("weights", "priors.json").read_text("utf-8"))
    return weights


def weighed(stories: Sequence[Story], weights: Mapping[str, float]) -> list[tuple[float, Story]]:
    """With their chances, the likeliest first."""
    scores = [sum(weights[fact] * amount for fact, amount in story.facts.items() if amount) for story in stories]
    best = max(scores)
    odds = [math.exp(score - best) for score in scores]
    total = sum(odds)
    return sorted(((each / total, story) for each, story in zip(odds, stories, strict=True)), key=lambda x: -x[0])


def stories(standing: Standing, evidence: Evidence) -> Iterator[Story]:
    for casting in _castings(standing, evidence, threw=False, chance=1 - evidence.threw):
        strangers = casting.facts["strangers"]
        facts = {"threw": _log(1 - evidence.threw), "set down in mid-turn": bool(strangers and standing.mid_turn)}
        facts["set down together"] = max(0, strangers - 1)
        yield Story(casting, casting.facts | facts)
    for casting in _castings(standing, evidence, threw=True, chance=evidence.threw):
        yield from _throws(standing, evidence, casting)


def _castings(standing: Standing, evidence: Evidence, threw: bool, chance: float) -> list[Casting]:
    """No two dice can be the same known one, so the chances are shared out among the castings that are left."""
    least = min(1, LEAST_SHARE / max(chance, 1e-9))
    beam: list[tuple[float, tuple[Part, ...]]] = [(1.0, ())]
    for die in evidence.dice:
        parts = list(_parts(standing, die, threw))
        grown = [
            (chance * more, (*cast, part))
            for chance, cast in beam
            for more, part in parts
            if not part.known or all(part.known is not other.known for other in cast)
        ]
        grown.sort(key=lambda each: -each[0])
        beam = [each for each in grown[:BEAM] if each[0] >= grown[0][0] * least]
    total = sum(chance for chance, _ in beam)
    return [Casting(_with_those_beneath(standing, cast), _log(chance / total)) for chance, cast in beam]


def _parts(standing: Standing, die: Lying, threw: bool) -> Iterator[tuple[float, Part]]:
    origins = die.origins.throw if threw else die.origins.quiet
    brought, unseen = origins.get("brought", 0), [known for known in standing.dice if known.id is None]
    for known in standing.dice:
        if known.id is not None and known.id in origins:
            yield origins[known.id], Part(die, "same", known)
        elif known.id is None and brought:
            alike = not known.differs_from(die.seen) and (known.seen.status == "cocked") == (
                die.seen.status == "cocked"
            )
            if alike or (known.stands and known.sure):
                yield brought * (1 if alike else STRANGE), Part(die, "brought", known)
    if brought:
        yield brought * (STRANGE if unseen and not standing.beneath else 1), Part(die, "brought")
    if threw and "thrown" in origins:
        yield origins["thrown"], Part(die, "thrown")
    if "nothing" in origins:
        yield origins["nothing"], Part(die, "nothing")


def _with_those_beneath(standing: Standing, parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """A die that was under a stacked one joins the roll once it shows."""
    if not standing.beneath:
        return parts
    idle = (part for part in parts if part.role in ("same", "brought") and not part.stands)
    shown = [part for part in idle if part.in_box and part.die.seen.status not in FOULS][: standing.beneath]
    return tuple(
        part._replace(known=Known(seen, seen.value, True, seen.status == "ok")) if part in shown else part
        for part in parts
        for seen in [part.die.seen]
    )


def _away(standing: Standing, evidence: Evidence, casting: Casting) -> list[Known]:
    cast = [part.known for part in casting.parts]
    return [out_of_sight(die, evidence) for die in standing.dice if die.stands and die not in cast][-MOST_AWAY:]


def out_of_sight(die: Known, evidence: Evidence) -> Known:
    return die if die.id is None else replace(die, id=None, handful=evidence.handfuls.get(die.id, EARLIER_ROLL))


def _throws(standing: Standing, evidence: Evidence, casting: Casting) -> Iterator[Story]:
    """What the roll lacks is kept out of sight, or else missing."""
    thrown, kept, idle = len(casting.thrown), len(casting.kept), len(casting.idle)
    short, away = max(0, standing.count - thrown - kept), _away(standing, evidence, casting)
    cast = [part.known for part in casting.parts]
    gone = Counter(die.seen.value for die in standing.dice if die not in cast)
    repeats = thrown > 0 and Counter(die.seen.value for die in casting.thrown) == gone
    for hiding in {each for each in (0, short - 1, short) if 0 <= each <= len(away)}:
        missing = short - hiding
        causes: list[Cause] = ["out", "snatched", "unseen"] if missing else ["none"] if thrown else []
        causes += ["unthrown"] if thrown and 0 < missing <= idle else []
        for cause in causes:
            in_play = thrown + kept + idle + hiding + (0 if cause == "unthrown" else missing)
            facts = casting.facts | {
                "threw": _log(evidence.threw),
                "fate": _log(evidence.fates["none" if cause == "unthrown" else cause]),
                "a throw": 1,
                f"{cause} missing": bool(missing),
                "more missing": max(0, missing - 1),
                "missing under a stack": missing and any(die.seen.status == "stacked" for die in casting.thrown),
                "dice too many": max(0, in_play - standing.count),
                "knocked": casting.facts["turned"],
                "strangers in a throw": casting.facts["strangers"],
                "thrown outside": any(die.seen.status == "outside" for die in casting.thrown),
                "the faces of before": repeats,
                "a roll too many": standing.spent and bool(kept or hiding),
            }
            for hidden in combinations(away, hiding):
                yield Story(casting, facts | _handfuls(hidden, away, missing), away, True, hidden, missing, cause)


def _handfuls(hidden: Sequence[Known], away: Sequence[Known], missing: int) -> Facts:
    """Dice that leave the box in one handful tend to stay together, and the last handful is the one thrown."""
    if not hidden:
        return {}
    kept, thrown = {die.handful for die in hidden}, {die.handful for die in away if die not in hidden}
    return {
        "kept out of sight": 1,
        "more kept out of sight": len(hidden) - 1,
        "the handfuls add up": not missing and len(thrown) == 1 and max(kept) < min(thrown),
        "a handful split": bool(kept & thrown) and len(kept | thrown) > 1,
        "all in one handful": bool(thrown) and len(kept | thrown) == 1,
        "ways to split it": math.log(math.comb(len(away), len(hidden))) if kept & thrown else 0,
        "kept after the others were taken": max(kept) > min(thrown, default=math.inf),
        "a hidden keeper thrown": EARLIER_ROLL in thrown,
    }


def _log(chance: float) -> float:
    return math.log(max(chance, 1e-9))
