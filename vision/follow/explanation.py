"""A story as the table is told it, and the dice that it leaves standing."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice

from vision.follow.evidence import Evidence
from vision.follow.standing import EARLIER_ROLL, Known, Standing
from vision.follow.stories import Part, Story, out_of_sight
from vision.follow.thresholds import LIKELY, SURE, SURELY_NOTHING, SURELY_OUT
from vision.questions import QUESTIONS, QuestionKind, distinct
from vision.reading import FOULS, Absence, Reading, SeenDie, Verdict
from vision.verdict import cause_of_doubt

Values = tuple[int, ...]
Weighed = Sequence[tuple[float, Story]]
MOST_OPTIONS = 10
FOUL_WORDS = {"cocked": "is not flat", "stacked": "is on top of another", "outside": "is outside the box"}
ABSENCES: dict[str, tuple[Absence, str]] = {
    "out": ("lost", "A die went out of the box."),
    "unthrown": ("unthrown", "Not all the dice were thrown."),
}


@dataclass(frozen=True)
class Explanation:
    """With no `story` of a throw to tell, `reading` holds the dice as they lie."""

    standing: Standing  # if it is acted on
    reading: Reading
    story: Story | None = None
    question: QuestionKind | None = None
    options: tuple[Values, ...] = ()
    turned: int = 0  # the value of a die that now shows another
    changed: bool = False  # whether the dice lie otherwise, though none was thrown


def as_thrown(
    standing: Standing, evidence: Evidence, alike: Weighed, question: QuestionKind | None, rolls: list[Values]
) -> Explanation:
    """`alike` are the stories of the likeliest outcome, and `rolls` the values of each whole roll."""
    story = alike[0][1]
    casting, fouled = story.casting, bool(story.casting.fouls or story.cause in ABSENCES)
    if _share(alike, story, lambda each: each.cause) < SURELY_OUT:  # a foul is called, but for nothing that is in doubt
        story = story._replace(cause="unseen")
    agreed = standing.aside or _share(alike, story, lambda each: sorted(die.value for die in each.hidden)) > SURE
    hidden = story.hidden if question != "keepers" and (agreed or not fouled) else ()
    dice = (*(die.seen for die in casting.thrown), *(die.as_kept() for die in (*casting.kept, *hidden)))
    unknown = max(0, standing.count - len(dice))
    perhaps = [replace(die, sure=False) for die in story.away if die not in hidden] if unknown else []
    missing, stacked = unknown, sum(die.seen.status == "stacked" for die in casting.fouls)
    if fouled and not question:  # dice that may be in a hand, or under another, are not yet asked about
        missing = story.missing if story.cause in ABSENCES else 0 if perhaps else max(0, unknown - stacked)

    doubt = any(die.status == "unsure" for die in dice)
    verdict: Verdict = "unsure" if question else "reroll" if fouled else "unsure" if doubt else "ok"
    note = QUESTIONS[question] if question else _remarks(story, hidden) or cause_of_doubt(dice)
    absences: list[Absence] = [ABSENCES[story.cause][0]] if story.cause in ABSENCES and not question else []
    absences += ["hidden"] if hidden else []
    reading = Reading(verdict, dice, missing, evidence.pose, note, tuple(absences), evidence.side)

    thrown = [
        Known(die.seen, die.seen.value, die not in casting.fouls, die.seen.status == "ok", die.id)
        for die in casting.thrown
    ]
    kept = [replace(die, turned=die.turned and fouled, handful=EARLIER_ROLL) for die in (*casting.kept, *hidden)]
    others = [_bystander(part) for part in casting.parts if part.role in ("same", "brought") and not part.stands]
    owed = len(casting.fouls) + missing if verdict == "reroll" else 0
    after = replace(standing, dice=(*thrown, *kept, *perhaps, *others), owed=owed, stacked=stacked, spent=False)
    return Explanation(after, reading, story, question, _options(story, rolls, standing.count) if question else ())


def _options(story: Story, rolls: list[Values], count: int) -> tuple[Values, ...]:
    """The whole rolls of the stories; then the dice as they lie, less any that are too many: the faint first."""
    casting = story.casting
    faint = [die for die in casting.thrown if die.seen.confidence < LIKELY]
    thrown, kept = [die.seen.value for die in casting.thrown if die not in faint], [die.value for die in casting.kept]
    shown = [die.seen.value for die in casting.thrown] + [die.seen.value for die in casting.kept]
    lying = (*shown, *(die.value for die in story.hidden))
    every = [*thrown, *kept] if len(thrown) >= count else [*kept, *thrown]
    every += [die.seen.value for die in (*faint, *(part.die for part in casting.idle))]
    fewer = combinations(every[: max(count + 1, MOST_OPTIONS)], count)
    if len(every) > count:
        return _whole([story.values, *islice(fewer, 1), *rolls[:3], *fewer], count)
    if story.hidden or story.missing:
        return _whole([*rolls, story.values, lying], count)
    return _whole([story.values, *rolls[:3], lying, *rolls, *fewer], count)


def as_handled(standing: Standing, evidence: Evidence, quiet: Weighed) -> Explanation:
    """Notes where the dice have got to. The standing keeps its order, and the dice that are out of sight."""
    story = quiet[0][1]
    parts = [part for part in story.casting.parts if part.role != "nothing"]
    now = {part.known or part: _carried(part, standing, quiet) for part in parts}
    old = [now.pop(die) if die in now else out_of_sight(die, evidence) for die in standing.dice]
    forgotten = [die for die in old if die.id is None and not (die.stands and standing.in_game)][: -standing.count]
    after = replace(standing, dice=(*(die for die in old if die not in forgotten), *now.values())).reunited()

    shown = [part for part in parts if _counts_as_lying(part.die.seen, part.stands)]
    moved = [part for part in shown if part.die.arrived and (part.in_box or part.stands)]
    turned = (part.known.value for part in moved if part.known and part.turned and (part.stands or standing.count == 1))
    changed = any(not part.known or part.turned or part.known.seen.status == "cocked" for part in moved)
    reading = Reading("ok", tuple(part.die.seen for part in shown), 0, evidence.pose)
    return Explanation(after, reading, turned=next(turned, 0), changed=changed)


def as_doubted(quiet: Explanation, throw: Story | None) -> Explanation:
    """The dice are taken to stand as they did, but the table is asked."""
    count, kept = quiet.standing.count, {die.id for die in throw.casting.kept} if throw else set()
    lying = {id(die.seen): die for die in quiet.standing.dice}
    dice = tuple(
        lying[id(seen)].as_kept() if lying[id(seen)].id in kept and lying[id(seen)].stands else seen
        for seen in quiet.reading.dice
    )
    reading = replace(quiet.reading, verdict="unsure", dice=dice, note=QUESTIONS["moved"])
    rolls = [throw.values if throw else (), tuple(die.value for die in dice)]
    return replace(quiet, reading=reading, story=throw, question="moved", options=_whole(rolls, count))


def _carried(part: Part, standing: Standing, quiet: Weighed) -> Known:
    """A standing die is in doubt unless the stories agree on its value, and that it is a die on the table."""
    if not (part.known and part.known.stands):
        return _bystander(part, stands=not standing.in_game and part.die.seen.status == "ok")
    at, now = quiet[0][1].casting.parts.index(part), part.known.lying_as(part.die.seen, part.die.id)

    def value(story: Story) -> int:
        _, role, known = story.casting.parts[at]
        return known.value if known and known.stands else 0 if role == "nothing" else part.die.seen.value

    return now if _share(quiet, quiet[0][1], value) > SURELY_NOTHING else replace(now, sure=False)


def _bystander(part: Part, stands: bool = False) -> Known:
    seen = part.die.seen
    return Known(seen, seen.value, stands, seen.status == "ok", part.die.id)


def _counts_as_lying(seen: SeenDie, stands: bool) -> bool:
    """The dice that lie fair in the box, and any keepers beside it."""
    return seen.status not in FOULS or (stands and seen.status == "outside")


def _share(told: Weighed, story: Story, feature: Callable[[Story], object]) -> float:
    """Of the chance of these stories, how much goes to those that agree with one."""
    wanted = feature(story)
    return sum(chance for chance, other in told if feature(other) == wanted) / (sum(each for each, _ in told) or 1)


def _remarks(story: Story, hidden: Sequence[Known]) -> str:
    remarks = [f"A die {FOUL_WORDS[die.seen.status]}." for die in story.casting.fouls]
    remarks += [ABSENCES[story.cause][1]] if story.cause in ABSENCES else []
    if hidden and not remarks:
        return f"Kept out of sight: {' '.join(str(die.value) for die in hidden)}."
    return " ".join(dict.fromkeys(remarks))


def _whole(rolls: Iterable[Values], count: int) -> tuple[Values, ...]:
    return distinct(roll for roll in rolls if len(roll) == count)[:MOST_OPTIONS]
