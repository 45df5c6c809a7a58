"""One explanation of each rest. Stories that give the same sheet are added up; if the best is not sure, it asks."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

from vision.follow.evidence import Evidence
from vision.follow.explanation import ABSENCES, Explanation, as_doubted, as_handled, as_thrown
from vision.follow.standing import Standing
from vision.follow.stories import Story, priors, stories, weighed
from vision.follow.thresholds import LIKELY, MENTION, OFFER, SURE, SURELY_NOTHING, SURELY_OUT
from vision.questions import QuestionKind


class Outcome(NamedTuple):
    """What a story does to the sheet. `detail` is a roll's values, or what a foul is called for."""

    kind: Literal["nothing", "set down", "roll", "foul", "extra", "missing", "snatched"]
    detail: Hashable = ()


def explain(standing: Standing, evidence: Evidence, weights: Mapping[str, float] | None = None) -> Explanation:
    told = weighed(list(stories(standing, evidence)), weights or priors())
    by_outcome = defaultdict[Outcome, list[tuple[float, Story]]](list)
    for chance, story in told:
        by_outcome[outcome_of(story, standing)].append((chance, story))
    chances = Counter({outcome: sum(chance for chance, _ in each) for outcome, each in by_outcome.items()})
    nothing = chances.pop(Outcome("nothing"), 0)
    quiet = [(chance, story) for chance, story in told if not story.threw]
    astray = sum(chance for chance, story in told if story.cause in ("out", "unseen") and not story.casting.thrown)
    if nothing + astray > SURELY_NOTHING and astray < LIKELY:  # a throw of which nothing landed is simply made again
        lying = as_handled(standing, evidence, quiet)
        rolled = sum(chance for outcome, chance in chances.items() if outcome.kind == "roll")
        return replace(lying, changed=lying.changed or astray > MENTION or rolled > OFFER)

    ranked = [outcome for outcome, _ in chances.most_common()]
    best = (by_outcome[outcome][0] for outcome in ranked if outcome.kind == "roll")
    rolls = [story for _, story in sorted(best, key=lambda each: (round(each[0], 4), _appeal(each[1])), reverse=True)]
    lead = next((outcome for outcome in ranked if outcome.kind != "set down"), None)
    if lead is None or nothing + chances[Outcome("set down")] > 0.5:
        return as_doubted(as_handled(standing, evidence, quiet), by_outcome[lead][0][1] if lead else None)
    story = by_outcome[lead][0][1]
    went_out = min(chances[lead], evidence.fates["out"]) > SURELY_OUT  # seen to go, and not merely lacking
    owed_anyway = chances[Outcome("foul", "out")] if lead.detail == "unthrown" else 0
    sure = went_out and story.missing == 1 if lead.detail == "out" else chances[lead] + owed_anyway > SURE
    rival = next((outcome.kind for outcome in ranked if outcome != lead and chances[outcome] >= nothing), "nothing")
    question = _question(standing, lead, story, None if sure else rival)
    return as_thrown(standing, evidence, by_outcome[lead], question, [story.values for story in rolls])


def outcome_of(story: Story, standing: Standing) -> Outcome:
    casting = story.casting
    if not story.threw:
        brought = [part for part in casting.parts if part.role == "brought" and part.die.arrived and part.in_box]
        whole = len(brought) >= standing.count > 1 and any(part.turned or not part.known for part in brought)
        return Outcome("set down" if whole else "nothing")
    if len(casting.thrown) + len(casting.kept) + len(casting.idle) > standing.count:
        return Outcome("extra")
    if casting.fouls or story.cause in ABSENCES:
        return Outcome("foul", tuple(die.id for die in casting.fouls) or story.cause)
    if story.missing:
        return Outcome("snatched" if story.cause == "snatched" else "missing")
    return Outcome("roll", tuple(sorted(story.values[: len(casting.thrown)] if standing.aside else story.values)))


def _appeal(story: Story) -> tuple[float, int]:
    """Of the keepers out of sight, to a player. It only orders the rolls that are as likely as each other."""
    faces = [die.value for die in story.hidden] or [0]
    in_a_row = len(set(faces)) == len(faces) == max(faces) - min(faces) + 1
    return max(Counter(faces).values()) + 0.9 * in_a_row * (len(faces) - 1), sum(faces)


def _question(standing: Standing, lead: Outcome, story: Story, rival: str | None) -> QuestionKind | None:
    """About the likeliest story, and the kind of its `rival` if it is not sure."""
    casting = story.casting
    if lead.kind in ("extra", "missing", "snatched"):
        return lead.kind
    if lead.detail == "unthrown" and standing.owed:
        return "rethrown"
    if lead.detail == "unthrown" and casting.kept:  # among dice that stand, it is likelier our own mistake
        return "handled"
    if lead.kind == "foul":
        return None if not rival else "missing" if lead.detail == "out" else "handled"
    if rival == "extra":
        return "extra"
    if story.hidden and rival in ("missing", "snatched", "foul"):
        return "another" if standing.aside else "keepers"
    if story.hidden and rival == "roll" and not standing.aside:
        return "keepers"
    turned = any(die.turned and die.seen.value != die.value for die in casting.kept)
    if (turned and (standing.owed or not standing.aside)) or rival == "roll":  # what stands through a foul is scored
        return "knocked" if standing.count > 1 and any(die.stands for die in standing.dice) else "extra"
    if rival:
        return "handled"
    return "rethrown" if standing.in_game and 0 < standing.owed < len(casting.thrown) else None
