from station.ui.games.boxes import BoxViews

PART = BoxViews()
