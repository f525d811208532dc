"""What sets one built-in dancer apart from another."""

from dataclasses import dataclass
from typing import Literal

Troupe = Literal["idol", "street", "hanfu"]  # its members share a cut of clothes, and dance behind each other
Hairdo = Literal["twin tails", "bob", "buns", "ponytail", "spikes", "cap", "headband", "loops", "topknot", "side knots"]

BLUSH = "#ff9aa2"
WHITE, GOLD, NAVY, INK = "#fffbfd", "#ffd36e", "#35284f", "#40202f"


@dataclass(frozen=True)
class Features:
    """A face, in metres. The defaults are a girl's with round eyes."""

    skin: str = "#ffe9dc"
    skin_shadow: str = "#f3bfb2"
    jaw: float = 0  # added to the half width of the chin
    neck: float = 1  # times a girl's thickness
    upper_lid: float = 0.0190  # how far each lid arches from the line between the eye's corners
    lower_lid: float = 0.0235
    eye_tilt: float = 0.001  # half the rise from the inner corner to the outer
    iris: float = 1  # times the largest size
    lashes: float = 1  # times the greatest thickness
    brow_height: float = 0.034  # above the eyes
    brow_arch: float = 0.005
    brow_tilt: float = -0.001
    brow_width: float = 0.0019
    mouth_width: float = 0.0125  # half of it
    lips: str = "#a8485a"
    make_up: float = 1  # 0 for none
    fringe_shadow: float = 1.512  # the height at which the hair starts to shade the brow


FEATURES: dict[Troupe, Features] = {
    "idol": Features(),
    "street": Features(
        skin="#fbd9bd",
        skin_shadow="#e3ab92",
        jaw=0.005,
        neck=1.45,
        upper_lid=0.0110,
        lower_lid=0.0110,
        eye_tilt=0.0025,
        iris=0.62,
        lashes=0.6,
        brow_height=0.022,
        brow_arch=0.002,
        brow_tilt=0.004,
        brow_width=0.0052,
        mouth_width=0.0155,
        lips="#94503f",
        make_up=0,
        fringe_shadow=1.53,
    ),
    "hanfu": Features(
        upper_lid=0.0155,
        lower_lid=0.0165,
        eye_tilt=0.003,
        iris=0.8,
        brow_height=0.031,
        brow_arch=0.006,
        mouth_width=0.0105,
        lips="#d4304a",
        make_up=0.8,
        fringe_shadow=1.556,
    ),
}


@dataclass(frozen=True)
class Look:
    name: str
    troupe: Troupe
    hairdo: Hairdo
    hair: str
    hair_tips: str
    eyes: str
    eye_glow: str
    dress: str  # the main colour of the clothes
    ribbon: str  # the colour of their trimmings

    @property
    def features(self) -> Features:
        return FEATURES[self.troupe]


LOOKS = (
    Look("tao", "idol", "twin tails", "#ff93b4", "#ffd2b8", "#1f7fd0", "#8ff5f0", "#e8365f", "#2fc4d6"),
    Look("lan", "idol", "bob", "#6db9f5", "#c2f5f0", "#6a48d0", "#f0b8ff", "#3568dc", "#ffd35e"),
    Look("jin", "idol", "buns", "#ffd580", "#ffb27a", "#1c9468", "#c8f58c", "#17a592", "#ff6f7d"),
    Look("zi", "idol", "ponytail", "#ab8df2", "#f5c0f2", "#d2641e", "#ffe08a", "#7a45d6", "#ff8ac2"),
    Look("hao", "street", "spikes", "#4a4660", "#7d7fa8", "#8a4a22", "#f0b868", "#e8402f", "#ffc93c"),
    Look("kai", "street", "cap", "#d9dcec", "#ffffff", "#2a6fb8", "#9fe2f5", "#2f7fe0", "#ff8a3c"),
    Look("lei", "street", "headband", "#96603f", "#d9a066", "#3d6b4a", "#b8e08a", "#f5b324", "#e8402f"),
    Look("mei", "hanfu", "loops", "#463a56", "#6e5578", "#93402c", "#ffc48a", "#dc3545", "#ffc2c8"),
    Look("yue", "hanfu", "topknot", "#3d4062", "#5f6c9e", "#46549e", "#b8dcff", "#5b8fe0", "#d4e6ff"),
    Look("zhu", "hanfu", "side knots", "#54403f", "#8a6658", "#7a5a28", "#f0dc8a", "#35ab92", "#fff0bd"),
)
