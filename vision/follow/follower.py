"""From observations to sightings: waits for a rest, has it read and judged, and says what happened."""

import math
from collections.abc import Sequence

import numpy as np

from vision.follow import handling
from vision.follow.account import account_for
from vision.follow.activity import Activity
from vision.follow.box import BoxFollower
from vision.follow.events import Image, Question, Rest, Sighting, Throw
from vision.follow.judge import Flight, Judge
from vision.follow.ledger import Ledger
from vision.follow.matching import Pairing, knocked_keepers, match
from vision.follow.observation import Observation
from vision.follow.proposal import Doubts, Proposal, make_roll
from vision.follow.rest import Read, RestingDie, check_still, read_tracks, resting_dice, rocks, search
from vision.follow.thresholds import (
    ASK,
    ASK_SHORT,
    FOUL_S,
    FREE,
    LINGER_S,
    LOOK_AGAIN_S,
    MISSING_S,
    PARKED_S,
    STRAGGLER_S,
)
from vision.follow.tracker import Track, Tracker
from vision.questions import QUESTIONS
from vision.reading import Reading, SeenDie
from vision.table.furniture import Furniture

MOMENTS = 4
MOST_DICE = 12  # of a tipped-out bag, only so many are accounted for


class Follower:
    def __init__(self, count: int, read: Read, box: BoxFollower, judge: Judge) -> None:
        self.count, self.ledger, self.glancing = count, Ledger(), False
        self.rest: Rest | None = None
        self._furniture, self._has_called = Furniture(), False
        self._read, self._box, self._judge = read, box, judge
        self.restart(1.0)

    def restart(self, die_px: float) -> None:
        """Begin from the next frame, knowing nothing of how its dice came there."""
        for known in self.ledger.dice:
            known.track = None
        self._die_px, self._tracker, self._activity = die_px, Tracker(), Activity()
        self._started, self._read_at, self._searched_at = math.inf, -math.inf, -math.inf
        self.reconsider()

    def reconsider(self) -> None:
        """Forget the roll that was waiting to be called."""
        self._roll: Proposal | None = None
        self._weighed: object = None
        self._chance = 0.0  # that anything was thrown

    def await_roll(
        self, count: int, held: Sequence[int], doubted: Sequence[int] = (), owed: int = 0, spent: bool = False
    ) -> None:
        """A roll that waits to be called is weighed again. Until then it stands, in case it is picked up first."""
        self._roll, self._weighed, self.count = self._roll if count == self.count else None, None, count
        self.ledger.hold(held, doubted, owed, spent)

    def throw_again(self, dice: Sequence[int]) -> None:
        self.ledger.void(dice, self.count)
        self.reconsider()

    def see(self, observation: Observation, image: Image) -> list[Sighting]:
        activity, hands_were_away = self._activity, self._activity.hands_away
        self._started, self._now = min(self._started, observation.t), (observation, image)
        activity.update(self._tracker.update(observation, image), self._box.floor(observation), self._die_px)
        self._tracker.reach += hands_were_away and not activity.hands_away
        news: list[Sighting] = [*self._box.check(image, observation, activity.changed_at)] if activity.quiet else []
        if self._roll and _is_picked_up(self._roll):
            return news + self._call(self._roll)
        return news + self._weigh()

    def finish(self) -> list[Sighting]:
        """Call a whole roll that was only waiting to see that it stays."""
        return self._call(self._roll) if self._roll and _is_in_view(self._roll) else []

    def _weigh(self) -> list[Sighting]:
        activity, tracks = self._activity, self._at_rest()
        known = {die.track for die in self.ledger.dice}
        whole = len(tracks) >= self.count and any(track.arrivals and track not in known for track in tracks)
        disturbed = any(track.arrivals or not track.readings for track in tracks) or activity.flight or self.glancing
        if not (whole or (activity.quiet and (disturbed or self._may_have_missed(tracks)))):
            return []
        dice = self._look(tracks)
        lying = [(die.track, die.track.arrived, die.seen) for die in dice]
        state = lying, activity.quiet, activity.rolled_at, self._box.lost
        if state != self._weighed:
            self._weighed, self._matches = state, match(dice, self.ledger.dice, self._judge, self._box)
            self._roll = self._propose(self._matches)
        if self._roll:
            return self._call(self._roll) if self._is_final(self._roll) else []
        return self._take_stock(self._matches) if activity.quiet and not self._tracker.settling else []

    def _at_rest(self) -> list[Track]:
        """Those that have been seen lying still since the last die came. A hand may hide some of them now."""
        tracks = [track for track in self._tracker.tracks if track.at_rest and track.bare_since == math.inf]
        tracks = [track for track in tracks if not track.in_hand or self._activity.hands_away]
        for track in tracks:
            track.arrivals = track.arrivals if track.born > self._started else []
        newest = max((track.born for track in tracks), default=0)
        tracks = [track for track in tracks if track.seen >= newest and not self._is_no_die(track)]
        # A game board has dozens of things that the detector marks, which must not crowd out the dice.
        likeliest = sorted(tracks, key=lambda track: (not any(track.readings), bool(track.readings), -track.born))
        return [track for track in tracks if track in likeliest[:MOST_DICE]]

    def _is_no_die(self, track: Track) -> bool:
        return track.refuted or any(seen in self._furniture for seen in track.readings[-1:] if seen)

    def _everything(self) -> list[SeenDie]:
        """All that lies in view and has been read as a die, furniture too."""
        tracks = [track for track in self._tracker.tracks if track.at_rest and track.bare_since == math.inf]
        return [die.seen for die in resting_dice([track for track in tracks if not (track.hidden or track.refuted)])]

    def _keepers(self) -> list[SeenDie]:
        """What may be kept for the next throw. With no game to say, that is any die, once there has been a throw."""
        return [die.seen for die in self.ledger.dice if die.stands] if self.ledger.in_game or self._has_called else []

    def _look(self, tracks: list[Track]) -> list[RestingDie]:
        """Read what is new, then what is in doubt. If dice are missing, search for more."""
        activity, (observation, image) = self._activity, self._now
        wanted = [track for track in tracks if not track.readings or (activity.quiet and track.readings == [None])]
        if self._roll and activity.t - self._read_at >= LOOK_AGAIN_S:
            wanted += [die.track for die in resting_dice(tracks) if die.in_doubt and die.track.arrivals]
        if [track for track in wanted if not check_still(track)]:
            activity.rolled_at = activity.t
        elif wanted:
            self._read_at = activity.t
            self._box.find(image, observation)
            read_tracks(self._read, wanted, tracks, self.count)
            activity.rolled_at = activity.t if any(map(rocks, wanted)) else activity.rolled_at
        elif activity.quiet and self._may_have_missed(tracks):
            self._searched_at = activity.t
            search(self._read, image, self._tracker, self.count)
        self._furniture.look(self._everything(), self._keepers(), self.count)
        dice = resting_dice(self._at_rest())
        self._die_px = float(np.median([die.seen.size for die in dice])) if wanted and dice else self._die_px
        return dice

    def _may_have_missed(self, tracks: Sequence[Track]) -> bool:
        """Once after each reach or throw that leaves too few dice: at once if a roll waits for them, else when idle."""
        stirred_at = max(self._activity.hand_at, self._moved_at())
        due = self._roll or self._activity.t - stirred_at >= FOUL_S
        return bool(due) and self._searched_at < stirred_at and len(resting_dice(tracks)) < self.count

    def _propose(self, matches: Sequence[Pairing]) -> Proposal | None:
        activity, flight = self._activity, Flight()
        matches, ledger = handling.as_next_turn(matches, self.ledger)
        found = account_for(matches, ledger, self.count)
        carried = not found.thrown and any(die.known and die.known.track is not die.track for die in matches)
        short = found.unexplained or found.hidden or found.unthrown
        if short and activity.flight and not (carried or self._box.lost):
            tracks, landed = [die.track for die in matches], sum(die.thrown > ASK for die in matches)
            flight = self._judge.flight(activity, self._box, tracks, landed)
            found = account_for(matches, ledger, self.count, flight.out)
        chance = self._chance = max(found.chance, flight.thrown, flight.out)
        if chance < (ASK_SHORT if found.unexplained or found.unthrown or found.lost else ASK):
            return None
        doubts = Doubts(chance, flight.taken > max(flight.out, ASK), knocked_keepers(matches, ledger.dice, self._judge))
        return make_roll(matches, found, doubts, ledger, self.count, self._box.pose)

    def _moved_at(self) -> float:
        return max([self._activity.rolled_at, *(track.born for track in self._tracker.tracks if track.rested)])

    def _is_final(self, roll: Proposal) -> bool:
        """A plain roll is called at once. Anything else waits for hands to go, and for the dice to have their say."""
        activity, thrown = self._activity, [RestingDie(die.track, die.seen) for die in roll.account.thrown]
        account, still_s = roll.account, activity.t - self._moved_at()
        if _is_in_view(roll) and not (roll.question or any(die.in_doubt for die in thrown)):
            waited = activity.t - max(die.track.since for die in thrown)
            return not (activity.rolling or self._tracker.settling) or waited > STRAGGLER_S
        if _is_in_view(roll) and still_s > LINGER_S and not any(die.track.hidden for die in thrown):
            return not self._tracker.settling
        if _is_in_view(roll) and not any(die.in_doubt for die in thrown):
            return activity.quiet
        more_may_come = (account.unexplained or account.hidden or account.unthrown) and not account.lost
        patience = MISSING_S if more_may_come and roll.question != "snatched" else FOUL_S
        settled = self._box.lost or not self._box.missing
        return activity.hands_away and settled and still_s >= patience

    def _call(self, roll: Proposal) -> list[Sighting]:
        t, shown = self._activity.t, [die.track.image for die in roll.account.thrown]
        picture = np.asarray(next((image for image in shown if image is not None), self._now[1]))
        evidence = picture, self._moments()
        self.ledger, self._has_called = roll.ledger, True
        in_view = tuple(die.seen for die in roll.account.thrown + roll.account.kept)
        self.rest = Rest(t, Reading("ok", in_view, 0, self._box.pose), picture)
        self._close()
        if roll.question:
            return [Question(t, roll.question, roll.reading.note, roll.options, roll.reading, *evidence)]
        return [Throw(t, roll.reading, *evidence)]

    def _take_stock(self, matches: Sequence[Pairing]) -> list[Sighting]:
        """Nothing was thrown: note where the dice have got to."""
        t, glancing, dice = self._activity.t, self.glancing, handling.lying(matches)
        notice = handling.notice(t, matches, self.count, self._chance)
        self.ledger = handling.handled(matches, self.ledger, self._box.pose)
        self.rest = Rest(t, Reading("ok", dice, 0, self._box.pose), self._now[1])
        self._close()
        if glancing and len(dice) == self.count:
            reading, values = Reading("unsure", dice, 0, self._box.pose), tuple(die.value for die in dice)
            return [Question(t, "lying", QUESTIONS["lying"], (values,), reading, np.asarray(self._now[1]))]
        return [notice] if notice else []

    def _moments(self) -> tuple[Image, ...]:
        """A few small frames of the flight, or of the time before the rest if it was hidden."""
        flight = [moment for moment in self._activity.flight if any(die.free > FREE for die in moment.loose)]
        moments = flight if len(flight) >= MOMENTS else list(self._tracker.history)
        return tuple(moments[int(at)].observation.small for at in np.linspace(0, len(moments) - 1, MOMENTS))

    def _close(self) -> None:
        """Everything so far is accounted for, except what has just come and may yet be read as a die."""
        for track in self._tracker.tracks:
            unread = not any(track.readings) and self._activity.t - track.arrived < PARKED_S
            track.arrivals, track.covered_s = track.arrivals if unread else [], 0.0
        self._furniture.settle(self._everything())
        self._activity.flight.clear()
        self.glancing = False
        self.reconsider()


def _is_in_view(roll: Proposal) -> bool:
    account = roll.account
    return bool(account.thrown) and not (account.hidden or account.lost or account.unthrown or account.unexplained)


def _is_picked_up(roll: Proposal) -> bool:
    """The players have seen the roll, so it has to be called now or never."""
    taken = (die.track.hidden and (die.track.ended or die.track.covered_s > FOUL_S) for die in roll.account.thrown)
    return _is_in_view(roll) and any(taken)
