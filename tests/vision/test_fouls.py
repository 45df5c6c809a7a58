import numpy as np
import pytest
from support.stills import RIG, photo

from vision.find.bodies import Body
from vision.find.rectify import VirtualCamera
from vision.lie.fouls import lies_in_box
from vision.lie.ground import grounds
from vision.nets import BODY_OUTPUTS
from vision.nets.crops import SPAN_PER_SIZE


def flat_body(x_mm):
    (pixel,) = RIG.to_pixels(np.array([[x_mm, 0]]), RIG.pose, RIG.die_mm / 2)
    (aim,) = VirtualCamera.each(RIG.lens, pixel[None], RIG.die_pixels(RIG.pose) * SPAN_PER_SIZE["d6"])
    return Body("d6", aim, aim, outputs=[np.full(BODY_OUTPUTS, -9.0)], normals=RIG.pose.up[None], fit=1)


@pytest.mark.parametrize(("sizes_apart", "status"), [(0.95, "ok"), (0.7, "unsure")])
def test_flat_dice_may_touch_but_not_overlap(sizes_apart, status):
    bodies = [flat_body(x_mm) for x_mm in (0, sizes_apart * RIG.die_mm, -40)]
    assert [each.status for each in lies_in_box(grounds(photo(), bodies, RIG, RIG.pose), {}, 3)] == [
        status,
        status,
        "ok",
    ]
