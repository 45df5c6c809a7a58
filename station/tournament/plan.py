"""An event's format, fixed and published before play."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, model_validator

from station.errors import StationError
from station.games import GAMES, MAX_PLAYERS, Setup
from station.games.catalogue import DEFAULT_GAME


def _one_line(text: str) -> str:
    return "".join(letter for letter in " ".join(text.split()) if letter.isprintable() or letter in "\u200c\u200d")


Words = Annotated[str, StringConstraints(max_length=300), AfterValidator(_one_line)]
Title = Annotated[Words, StringConstraints(min_length=1, max_length=80)]


class FrozenModel(BaseModel):
    model_config = ConfigDict(frozen=True)


class Stage(FrozenModel):
    name: Title
    games: int = Field(default=1, description="Games at each table: 1, or 3 for a match")
    places: int | None = Field(default=None, ge=1, le=1000, description="How many go through to it; null for all")
    table_size: int = Field(default=MAX_PLAYERS, ge=2, le=MAX_PLAYERS)
    carry: bool = Field(default=False, description="Whether the previous stage's points count toward this one")


class Plan(FrozenModel):
    name: Title
    game: str = DEFAULT_GAME
    rules: tuple[str, ...] = ()
    stages: tuple[Stage, ...] = Field(min_length=1, max_length=8)
    rank_by: Literal["total", "place"] = Field(default="total", description="`place` puts every table's winner first")

    @model_validator(mode="after")
    def _playable(self) -> Self:
        for stage in range(len(self.stages)):
            self.setup(stage, ("Red",))
        if self.stages[0].places or self.stages[0].carry:
            raise StationError("everyone plays the first stage, and starts it from nothing")
        cuts = [stage.places for stage in self.stages if stage.places]
        if cuts != sorted(cuts, reverse=True):
            raise StationError("a stage cannot have more places than the one before it")
        return self

    @property
    def title(self) -> str:
        return GAMES[self.game].TITLE

    def check_lengths(self) -> None:
        """For a new format. Stored ones may have a match of any game."""
        for stage in self.stages:
            if stage.games > 1 and not GAMES[self.game].MATCHES:
                raise StationError(f"{self.title} is not played as a match; make {stage.name} one game")

    def setup(self, stage: int, names: tuple[str, ...]) -> Setup:
        return Setup(self.game, names, frozenset(self.rules), self.stages[stage].games)

    def minutes(self, stage: int, players: int) -> int:
        """About how long a table of this many takes."""
        return round(GAMES[self.game].MINUTES * players * self.stages[stage].games)

    def is_open_to_all(self, stage: int) -> bool:
        """Whether there is such a stage, and nobody has been cut by then."""
        return stage < len(self.stages) and not any(earlier.places for earlier in self.stages[: stage + 1])

    def describe(self, stage: Stage) -> str:
        who = f"The best {stage.places} play" if stage.places else "Everyone still in plays"
        length = "one game" if stage.games == 1 else f"a match of {stage.games} games"
        points = " Points carry over from the stage before." if stage.carry else ""
        return f"{who} {length}, at tables of up to {stage.table_size}.{points}"

    @property
    def ranking(self) -> tuple[str, ...]:
        """What orders players in a stage, first to last."""
        first = ("points", "place at the table") if self.rank_by == "total" else ("place at the table", "points")
        return (*first, "games won", "best single game", "lot")


POLICIES = {
    "Ties at a table": "Players level for a game or a match play tie-breakers. Those points are not added.",
    "Lots": "A lot is drawn from the stage's published seed, so anyone can repeat it.",
    "Challenges": "A roll can be disputed until its sheet is attested. After that only the referee can reopen it, "
    "and the result is marked as revised.",
    "Protests": "If the referee cannot be reached, a table may play on under protest. The referee rules on it later.",
    "Late entry": "A late player catches up on the game under way. Games already finished count 0 toward the total "
    "and are left out of the average.",
    "Withdrawal": "A player who withdraws keeps the points and bonuses won, ranks below those who finished the stage, "
    "and gives any place in the next stage to the next in line.",
    "No-shows and disqualification": "Neither gets a rank, and neither counts as a score of 0 in any average. "
    "A disqualified player's wins are void. The others move up a place, but no win or bonus passes to them.",
}
