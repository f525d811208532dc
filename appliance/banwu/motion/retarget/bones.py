"""Which of a capture's joints are which of our bones."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

from banwu.motion.capture import Capture
from banwu.motion.skeleton import BONE, SIDES

# The names of each part, likeliest first. Parts choose in this order, and a joint serves once: so a "shoulder" is the
# upper arm only where there is no "arm", and a "foot" is the toes where there is also an "ankle".
_LIMB_NAMES = {
    "Hand": "wrist hand 手首 手腕 手",
    "LowerArm": "elbow lowerarm forearm lowarm loarm farm radius ひじ 肘 前臂 小臂",
    "UpperArm": "upperarm uparm uarm arm shldr humerus shoulder 腕 上臂 大臂 肩",
    "Shoulder": "clavicle collar collarbone inshoulder shoulder 锁骨 肩",
    "Foot": "ankle foot 足首 脚踝 脚",
    "LowerLeg": "knee lowerleg lowleg loleg shin calf tibia leg ひざ 膝 小腿",
    "UpperLeg": "upperleg upleg thigh femur hip leg 足 大腿",
    "Toes": "toebase toes toe ball forefoot bigtoe footindex foot つま先 脚趾",
    "Ear": "ear head",  # markers, which stand in for a head
}
_TRUNK_NAMES = {"head": "head 頭 头", "neck": "neck lowerneck necklower 首 颈"}
_SIDE_WORDS = {"left": "left", "l": "left", "lt": "left", "左": "left"}
_SIDE_WORDS |= {"right": "right", "r": "right", "rt": "right", "右": "right"}
_NOISE = {"def", "bip", "jnt", "joint", "bone", "bend", "bind", "j", "c", "m", "b", "mixamorig"}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[左右]|[^\W\dA-Za-z_左右]+")
NEEDED = tuple(side + part for side in SIDES for part in _LIMB_NAMES if part not in ("Shoulder", "Toes", "Ear"))


class UnknownSkeleton(ValueError):
    def __init__(self, missing: list[str], spare: list[str]) -> None:
        super().__init__(
            f"no joint is known to be {', '.join(missing)}; its unmatched joints are {', '.join(spare) or 'none'}. "
            f'Give --map a file with lines such as {missing[0]} = "NAME"'
        )


def match_bones(capture: Capture, mapping: Mapping[str, str]) -> dict[str, int]:
    """Each bone's joint: by `mapping` from our names to the capture's, by the file's own table, or by name."""
    index = {_spelling(name): joint for joint, name in reversed(list(enumerate(capture.joints)))}
    mapped = {bone: index[_spelling(name)] for bone, name in mapping.items() if _spelling(name) in index}
    found = {**capture.bones, **mapped}
    wanted = [(side + part, side, names) for side in SIDES for part, names in _LIMB_NAMES.items()]
    known = joints_by_name(capture.joints)
    for bone, side, names in [*wanted, *((bone, "", names) for bone, names in _TRUNK_NAMES.items())]:
        spellings = [key for name in names.split() for key in ((side, name), ("", side + name), ("", side[:1] + name))]
        free = (joint for key in spellings for joint in known.get(key, ()) if joint not in found.values())
        joint = next(free, None)
        if bone not in found and joint is not None:
            found[bone] = joint
    missing = [bone for bone in BONE if bone in NEEDED and bone not in found]
    if missing:
        spare = (
            name for joint, name in enumerate(capture.joints) if joint not in found.values() and name != "End Site"
        )
        raise UnknownSkeleton(missing, list(filter(None, spare))[:200])
    return found


def ancestry(capture: Capture, joint: int) -> list[int]:
    """From the root down to the joint."""
    line = [joint]
    while capture.parents[line[-1]] >= 0:
        line.append(capture.parents[line[-1]])
    return line[::-1]


def _spelling(name: str) -> str:
    """Case, spacing and how an accent is stored make no difference."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def joints_by_name(joints: tuple[str, ...]) -> dict[tuple[str, str], list[int]]:
    """By side and bare name: without namespace, numbers, or a prefix that most joints share."""
    bare = (unicodedata.normalize("NFKC", re.split("[:|]", name)[-1]) for name in joints)
    words = [[word.lower() for word in _WORD.findall(name)] for name in bare]
    uses = Counter(word for each in words if each != ["end", "site"] for word in set(each))
    most = sum(each != ["end", "site"] for each in words) * 0.8
    known: dict[tuple[str, str], list[int]] = {}
    for joint, each in sorted(enumerate(words), key=lambda named: len(named[1])):  # LeftHip before LHipJoint
        side = next((_SIDE_WORDS[word] for word in each if word in _SIDE_WORDS), "")
        name = "".join(word for word in each if word not in _SIDE_WORDS and word not in _NOISE and uses[word] <= most)
        known.setdefault((side, name), []).append(joint)
    return known
