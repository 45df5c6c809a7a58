"""Every threshold of following that is not fitted, each with its reason. Lengths are in die widths."""

# Frames
FRAME_GAP_S = 0.03  # frames that come sooner are skipped; 30 a second show any flight well enough
UNRIGGED_PIXELS = 70_000  # the detector's frame until the dice are known: dice from 1/60 to 1/8 of a picture's width
FEWEST_PIXELS = 20_000  # in a close-up, a hand must still have room to be recognised
NOISE_LEVELS = 10  # a change under this many grey levels is a webcam's noise,
NOISE_MEANS = 3  # with this many times the whole frame's mean change on top, for a dim room
EDGE_SLACK = 0.35  # and an edge may change by this share of its contrast, as it does when the camera sways
CHANGED_LOG = 0.12  # a die that leaves changes its spot's log brightness by more; noise and exposure, less
AGREED_PX = 0.25  # points that move with the camera agree to within this in the small frame

# Tracks
NEW_DIE = 0.4  # the detector's score that starts a track; the reader throws out the false ones
KNOWN_DIE = 0.15  # a lower one keeps it going, so that a faint die does not flicker
SAME_SPOT = 0.35  # above the detector's jitter, and well under the gap between touching dice
REST_S = 0.1  # two frames at the slowest rate; a flat die that is still for this long stays so
SPUN_S = 0.28  # a new die that moves on one spot for longer is spinning or rocking, and must then be still for as long
GONE_S = 0.12  # a die is gone once its spot has been bare for this long: more than one missed frame
COVERED = 0.3  # the share of a spot that a hand hides before the die there is taken to be out of sight
FREE = 0.35  # a detection that is this likely to be a die in free motion keeps the watcher waiting
UNTURNED = 0.9  # above this likeness a die lies still, although a swaying camera makes the detector say that it rolls
STEADY = 0.94  # a die at rest has this likeness with its outline too, and one that teeters by a few degrees has less
FAINT_OUTLINE = 6  # grey levels: fainter than for a face, since to take noise for teetering costs only a wait
TEETER_S = 1.6  # no die teeters for longer; after that, a poor likeness is only a noisy picture

# Patience, from the last moment that a die moved
HANDS_AWAY_S = 0.25  # a hand that is off the floor for this long has ended its reach
PARKING_S = 5.0  # the time constant with which a hand that keeps still is taken to be only resting there
LINGER_S = 1.5  # one that leaves the dice alone for this long has done with them
STRAGGLER_S = 1.2  # a whole roll waits no longer for something else that rolls, which may be a die too many
LOOK_AGAIN_S = 0.2  # between readings of a doubtful die: long enough for other noise, or for a hand to move
FOUL_S = 0.85  # a leaning die that is going to fall does so by then
MISSING_S = 1.3  # the dice of one throw can arrive over a second apart
BOX_LOST_S = 1.0  # longer than an arm or a refocusing lens hides its edges

# Readings and the box
FACELESS = 0.05  # what is read with less is a pattern on the table, unless a die is missing and it was always seen
LIKELY = 0.5  # what is read with less confidence, and was not seen to roll, may be no die at all
PLAIN = 0.9  # two readings this confident that differ show a die that was turned, and not a misreading
CERTAIN = 0.99  # a face that is read with less confidence gets a second frame's vote
TILTED_DEG = 6  # over the reader's error: a die that leans more may yet tip
LEAST_SHOWN = 0.9  # of the floor that the picture showed at calibration
SAME_VIEW = 0.6  # the correlation at which a box that cannot be made out is taken to be where it was

# The chances of outcomes. A wrong score costs far more than a question.
SURE = 0.95  # above this a roll is counted or a foul called, with no question
SURELY_OUT = 0.9  # that a die went out. If it is called wrongly, the die is in view for all to see
MENTION = 0.35  # that something was thrown and did not land: above this the screen says that nothing counted
OFFER = 0.04  # that a roll was thrown: above this the screen offers it, even if it shows the faces of before
SURELY_NOTHING = 0.9  # above this, that nothing was thrown, the table is not asked. The screen still offers the dice
