from station.games.yatzy import YatzyCard
from station.tournament.paper_entry.boxes import BoxForm

PART = BoxForm[YatzyCard]()
