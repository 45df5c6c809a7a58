from unittest.mock import Mock

import numpy as np

from hardware.camera.frame import Frame
from station.play.feed import CameraFeed


def test_frames_that_a_dozing_camera_skipped_are_followed_in_their_order():
    image = np.zeros((4, 4, 3), np.uint8)
    camera, detector = Mock(["read", "close"]), Mock(**{"see.return_value": [], "finish.return_value": []})
    camera.read.side_effect = [Frame(image, 0), Frame(image, 0.3, skipped=(Frame(image, 0.1), Frame(image, 0.2))), None]
    feed = CameraFeed(camera)
    feed.use(lambda: detector)
    feed.start(lambda: None)
    feed._thread.join()
    assert [call.args[0].t for call in detector.see.call_args_list] == [0, 0.1, 0.2, 0.3]
