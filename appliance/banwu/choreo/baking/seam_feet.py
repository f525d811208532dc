"""The feet in a seam: they are the new move's from its start, eased out of the old move's height, turn and speed."""

import numpy as np

from banwu.choreo.baking.playhead import Playhead
from banwu.choreo.baking.seam_turns import arriving_pelvis, unwound
from banwu.choreo.dance import FPS
from banwu.motion import quaternion as q
from banwu.motion.blend import ease
from banwu.motion.planting import AIRBORNE
from banwu.motion.rig import Rig

FEET_CHANGE = 0.45  # of a seam, in which the feet take up their new speed and height
LONGEST_HOP = 0.6  # seconds of a seam in which both feet may be off the floor
CLEAR = 0.012  # metres under a foot that may move freely


def change_feet(
    playhead: Playhead, leaving: Rig, arriving: Rig, seam: np.ndarray, share: np.ndarray
) -> tuple[Rig, np.ndarray]:
    """The feet in some frames, each given by its seam's index and the share of that seam which has gone by.

    `leaving` and `arriving` hold the old and the new move's pose at the start of every seam. A foot in mid-step
    neither stops nor starts dead: how much more it covers in each frame, [frames, 2 feet, (x, z)], is returned too.
    """
    seconds = (playhead.ends - playhead.seam_starts)[:-1]
    old_heights, new_heights = leaving.soles()[seam], arriving.soles()[seam]

    # A foot that is left in the air comes down before the other steps, unless the seam is as quick as a hop.
    left_in_the_air = ((old_heights > CLEAR) & (new_heights < AIRBORNE)).any(1)
    lands_first = left_in_the_air & (seconds[seam] > LONGEST_HOP)
    wait = np.where(lands_first, FEET_CHANGE, 0.0)
    lead_in_share = np.maximum(share - wait, 0) / (1 - wait)
    new_pose_weight = ease(share / np.where(lands_first, wait, 1))[:, None]
    old_step_weight = 1 - ease(lead_in_share / FEET_CHANGE)[:, None]

    rig = playhead.leading_in(seam, lead_in_share)
    must_lift = new_heights > np.maximum(old_heights, AIRBORNE)  # the new move has this foot in mid-step
    lifting = rig.soles() * (1 - old_step_weight * (1 - old_heights / np.maximum(new_heights, AIRBORNE)))
    settling = rig.soles() + (old_heights - new_heights) * (1 - new_pose_weight)
    heights = np.where(must_lift, lifting, settling)
    old_feet = q.nearest(leaving.feet, leaving.turns[:, :1])[seam]
    pelvis = unwound(rig.turns[:, 0], seam, share, arriving_pelvis(leaving, arriving))
    rig.feet[:] = q.slerp(old_feet, q.nearest(rig.feet, pelvis[:, None]), new_pose_weight[..., None])
    rig.balls[..., 1] += heights - rig.soles()

    # A foot that is clear of the floor keeps some of its old speed, and one that has yet to lift is held back.
    frame_shares = 1 / FPS / seconds
    elapsed = np.minimum(share, frame_shares[seam])  # less than a frame's share in the first frame of a seam
    frame_before = playhead.leading_in(seam, np.maximum(lead_in_share - elapsed / (1 - wait), 0))
    new_stride = rig.balls - frame_before.balls
    lost_stride = _lost_strides(playhead, leaving, arriving, frame_shares)[seam]
    freedom = ease(heights / CLEAR)
    kept = freedom * old_step_weight * (elapsed / frame_shares[seam])[:, None]
    held_back = (1 - freedom) * must_lift
    carried = (kept[..., None] * lost_stride - held_back[..., None] * new_stride)[..., ::2]
    in_mid_step = np.maximum(old_heights, new_heights) > AIRBORNE
    return rig, carried * in_mid_step[..., None]


def _lost_strides(playhead: Playhead, leaving: Rig, arriving: Rig, frame_shares: np.ndarray) -> np.ndarray:
    """[seams, 2 feet, 3]: how much farther a foot goes in the old move's last frame than in the new move's first."""
    frame_before = playhead.playing(np.maximum(playhead.seam_starts - 1 / FPS, playhead.starts)[:-1])
    frame_after = playhead.leading_in(np.arange(len(frame_shares)), frame_shares)
    return leaving.balls - frame_before.balls - (frame_after.balls - arriving.balls)
