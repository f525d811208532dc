"""What the stage draws, stepped by hand through made-up dances."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import distance_transform_edt

from banwu.motion.formats.gltf import Gltf
from banwu.motion.kinematics import forward
from banwu.motion.skeleton import BONES
from banwu.stage.pages import built
from tests.web.browser import SMALL, STOPPED, draw_frames, visit, wait_for
from tests.web.drills import drill, lift

PLACES = """() => theatre.dancers.map(({ vrm }) => theatre.skeleton.bones.map((name) =>
    vrm.humanoid.getRawBoneNode(name)?.matrixWorld.elements.slice(12, 15) ?? [NaN, NaN, NaN]))"""
# Of the lead's skin: its lowest and highest points, and how far its left hand and foot lead the right ones.
STANDING = """() => {
    const { vrm, landmarks } = theatre.dancers[0], point = landmarks.hips.clone(), heights = [];
    vrm.scene.traverse((mesh) => {
        for (let vertex = 0; mesh.isMesh && vertex < mesh.geometry.attributes.position.count; vertex++)
            heights.push(mesh.getVertexPosition(vertex, point).applyMatrix4(mesh.matrixWorld).y);
    });
    const lowest = heights.reduce((a, b) => Math.min(a, b)), highest = heights.reduce((a, b) => Math.max(a, b));
    const { leftHand, rightHand, leftFoot, rightFoot } = landmarks;
    return [lowest, highest, leftHand.x - rightHand.x, leftFoot.z - rightFoot.z];
}"""


@pytest.fixture(scope="module")
def page(browser, box):
    with visit(browser, box.url, pace=STOPPED) as stage:
        wait_for(
            stage,
            "window.theatre?.timeline === null && performance.getEntriesByName(location.href + 'api/stage').length",
        )
        yield stage


def picture(page):
    page.evaluate("theatre.draw(theatre.moment)")
    return np.array(Image.open(BytesIO(page.screenshot(omit_background=True))).convert("RGBA"))


def upload(box, data):
    response = box.http.post("/api/avatars?name=guest", content=data)
    assert response.is_success, response.text
    return response.json()["id"]


def crouch():
    """The drill's legs and hips, with the arms held out, and the left foot ahead at the end."""
    dance = drill(2)
    rotations = dance.dancers[0].rotations
    rotations[:] = (0, 0, 0, 1)
    for bone, degrees in {"UpperLeg": -50, "LowerLeg": 100, "Foot": -50}.items():
        half = np.radians(np.linspace(0, degrees, len(rotations))) / 2
        for side in ("left", "right"):
            rotations[:, BONES.index(side + bone)] = np.stack([np.sin(half), 0 * half, 0 * half, np.cos(half)], axis=1)
    rotations[-1, BONES.index("leftLowerLeg")] = (0, 0, 0, 1)
    rotations[-1, BONES.index("leftUpperLeg")] = (-0.6, 0, 0, 0.8)
    dance.dancers[0].hips[:, 1] -= lift(forward(dance.dancers[0])[0])
    return dance


def assert_stands_on_the_floor(page, avatar):
    seen = np.array(draw_frames(page, crouch(), [0, 1, 2], STANDING, avatar))
    assert avatar in page.evaluate("theatre.cast.roles[0].url")
    lowest, highest, span, step = seen.T
    assert lowest == pytest.approx(0, abs=0.03)
    assert 1.4 < highest[0] < 1.9
    assert highest[1] < highest[0] - 0.02
    assert span.min() > 0.4  # it faces the room
    assert step[-1] > 0.1


def test_built_in_avatars_put_every_joint_where_the_dance_does(page):
    dance = drill(2, dancers=3)
    seen = np.array(draw_frames(page, dance, np.arange(0, 60, 6) / 30, PLACES, avatar=""), float)
    expected = np.stack([forward(track[0:60:6])[0] for track in dance.dancers], axis=1)
    assert np.abs(seen - expected).max() < 0.001


def test_a_tiny_avatar_with_no_upper_chest_or_toes_stands_on_the_floor(page, box):
    gltf = Gltf.from_bytes(built("avatars/jin.lite.vrm").read_bytes())
    for bone in ("upperChest", "leftToes", "rightToes"):
        del gltf.tree["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"][bone]
    scene = gltf.tree["scenes"][0]
    scene["nodes"] = [gltf.add("nodes", children=scene["nodes"], scale=[0.3] * 3, translation=[0, 0.2, 0])]
    assert_stands_on_the_floor(page, upload(box, gltf.to_bytes()))


@pytest.mark.parametrize("name", ["crimsom.vrm", "debug_robot_vrm1.vrm"])
def test_other_peoples_avatars_stand_on_the_floor(page, box, shared, name):
    assert_stands_on_the_floor(page, upload(box, (shared / "data" / "avatars" / name).read_bytes()))


def test_an_avatar_that_cannot_be_loaded_gives_way_to_the_default(page):
    draw_frames(page, drill(1), [0], avatar="gone")
    draw_frames(page, drill(1), [0])
    assert page.evaluate("theatre.dancers.map(({ vrm }) => vrm.meta.name)") == ["Tao"]


def test_the_face_follows_its_channels_and_the_hair_follows_through(page):
    dance = drill(4)
    look = """(frame) => {
        const { scene } = theatre.dancers[0].vrm, face = scene.getObjectByName("face");
        const mouth = face.morphTargetInfluences[face.morphTargetDictionary.aa];
        return [mouth, scene.getObjectByName("leftTail1").quaternion.x];
    }"""
    mouth, hair = np.array(draw_frames(page, dance, np.arange(120) / 30, look, avatar="")).T
    assert mouth == pytest.approx(dance.dancers[0].channels[:120, -1], abs=1e-4)
    assert 0.05 < np.ptp(hair) < 1.2


@pytest.mark.parametrize("dancers", [1, 4, 7])
def test_a_troupe_keeps_to_the_budget_and_to_the_frame_through_changes_of_shot(page, dancers):
    look = """() => {
        const { camera } = theatre.director;
        camera.updateMatrixWorld();
        const seen = theatre.dancers.flatMap(({ vrm }) => Object.values(vrm.humanoid.humanBones))
            .map(({ node }) => node.getWorldPosition(node.position.clone()).project(camera));
        return [Math.max(...seen.flatMap(({ x, y }) => [Math.abs(x), Math.abs(y)])), camera.rotation.y];
    }"""
    times = np.arange(0, 32, 0.1)
    reach, yaw = np.array(draw_frames(page, drill(32, dancers), times, look, avatar="")).T
    assert 0.7 < reach.max() < 1
    assert times[2:][np.abs(np.diff(yaw[1:])) > 0.02].tolist() == pytest.approx([8, 16, 24])
    cost = page.evaluate("theatre.draw(theatre.moment), theatre.report()")
    assert 9_000 * dancers < cost["triangles"] <= 100_000
    assert cost["calls"] <= 80


@pytest.mark.parametrize(("tempo", "pulses"), [(120, 2), (160, 160 / 60), (200, 100 / 60), (400, None)])
def test_lights_pulse_with_the_beat_but_never_over_three_times_a_second(page, tempo, pulses):
    times = np.arange(0, 6, 1 / 60)
    levels = np.array(draw_frames(page, drill(7, tempo=tempo), times, "() => theatre.lighting.age.value"))
    flashes = times[1:][np.diff(levels) < 0]
    assert np.diff(flashes).min() > 1 / 3
    assert pulses is None or 1 / np.diff(flashes).mean() == pytest.approx(pulses, rel=0.03)


def test_scrubbing_through_a_song_never_flashes_over_three_times_a_second(page):
    draw_frames(page, drill(), [0])
    script = """() => Array.from({ length: 180 }, (_, pulse) => {
        const { moment } = theatre;
        theatre.advance({ ...moment, clock: moment.clock + 1 / 60, lights: { ...moment.lights, pulse } });
        return theatre.lighting.age.value;
    })"""
    flashes = np.flatnonzero(np.array(page.evaluate(script)) == 0) / 60
    assert len(flashes) > 6
    assert np.diff(flashes).min() > 1 / 3


def test_colour_follows_the_style_and_brightness_the_section(page):
    def wall(style, end):
        draw_frames(page, drill(16, style=style), np.arange(end - 4, end, 0.5))
        return picture(page)[:90, :100, :3].mean(axis=(0, 1))

    verse, chorus, rock = wall("lyrical", 7.8), wall("lyrical", 15.8), wall("rock", 15.8)
    assert chorus.sum() > 1.1 * verse.sum()
    assert chorus[2] > chorus[0]
    assert rock[0] / rock[2] > 2 * chorus[0] / chorus[2]


def test_chinese_lyrics_are_wiped_from_the_left_in_the_pages_own_font(page):
    def gold(time):
        draw_frames(page, drill(), [time])
        red, green, blue, _ = np.moveaxis(picture(page)[150:].astype(int), -1, 0)
        return np.flatnonzero(((red > 220) & (green > 180) & (green - blue > 80)).any(axis=0))

    before, early, late = gold(0.5), gold(2), gold(4)
    assert page.locator(".captions").get_attribute("aria-label") == "月亮代表我的心"
    assert not before.size
    assert early.min() == late.min()
    assert np.ptp(late) == pytest.approx(3 * np.ptp(early), rel=0.2)
    assert page.evaluate(
        "[...document.fonts].some((face) => face.status === 'loaded' && /U\\+6708/.test(face.unicodeRange))"
    )


def overlay_picture(browser, box, query):
    with visit(browser, f"{box.url}/?{query}", (640, 360), STOPPED) as page:
        draw_frames(page, drill(), [0])
        return picture(page).astype(int)


def test_an_overlaid_dancer_has_a_pale_rim_inside_a_soft_shadow_unless_she_is_to_be_keyed(browser, box):
    keyed, overlaid = (overlay_picture(browser, box, query) for query in ("overlay=green", "overlay"))
    distance = distance_transform_edt((keyed[..., :3] == (0, 255, 0)).all(axis=-1))  # pixels from the keyed dancer
    light, opacity = overlaid[..., :3].mean(axis=-1) / 255, overlaid[..., 3] / 255
    on_black, on_white = light * opacity, light * opacity + 1 - opacity
    assert on_black[distance == 1].mean() > 0.15
    assert on_white[distance == 3].mean() < 0.85
    assert not opacity[distance > 8].any()


def test_a_lead_who_is_small_on_a_slow_screen_wears_the_light_mesh(browser, box):
    def triangles(level):
        page.evaluate("(level) => { theatre.quality = level }", level)
        for _ in range(2):  # the first asks for the other file
            draw_frames(page, drill(), [0])
        return page.evaluate("theatre.draw(theatre.moment), theatre.report().triangles")

    with visit(browser, f"{box.url}/?overlay", pace=STOPPED) as page:
        wait_for(page, "!!window.theatre")
        assert triangles(2) < 0.6 * triangles(1)


@pytest.mark.parametrize(("query", "background"), [("overlay", (0, 0, 0, 0)), ("overlay=green", (0, 255, 0, 255))])
def test_an_overlay_shows_the_dancer_alone_and_clear_of_the_videos_lyrics(browser, box, query, background):
    with visit(browser, f"{box.url}/?{query}&side=right", pace=STOPPED) as page:
        draw_frames(page, drill(), np.arange(0, 3, 0.1))
        rows, columns = np.nonzero((picture(page) != background).any(axis=-1))
    width, height = SMALL
    assert np.ptp(rows) > 0.45 * height
    assert rows.max() < 0.71 * height
    assert columns.min() > 0.6 * width
