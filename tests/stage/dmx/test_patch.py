import re

import pytest

from banwu.box.state.config import parse
from banwu.errors import BanwuError
from banwu.stage.dmx.patch import Fixture, Node, read_fixtures, read_node


@pytest.mark.parametrize(
    ("text", "node"),
    [
        ("artnet 192.168.1.50", Node("artnet", "192.168.1.50", 6454, 0)),
        (" Art-Net  192.168.1.255 Universe 300", Node("artnet", "192.168.1.255", 6454, 300)),
        ("sACN 239.255.0.1", Node("sacn", "239.255.0.1", 5568, 1)),
        ("sacn://10.0.0.9:6000/7", Node("sacn", "10.0.0.9", 6000, 7)),
        ("ｓａｃｎ　１０.０.０.９", Node("sacn", "10.0.0.9", 5568, 1)),
    ],
)
def test_a_node_is_read_as_people_type_it(text, node):
    assert read_node(text) == node


def test_repeated_fixtures_follow_each_other():
    assert read_fixtures(["RGB at 1 x2", "dimmer 7", "drgbw0 at 507"]) == [
        Fixture("rgb", 1),
        Fixture("rgb", 4),
        Fixture("d", 7),
        Fixture("drgbw0", 507),
    ]


@pytest.mark.parametrize(
    ("nodes", "fixtures", "cause"),
    [
        (["artnet lamps.local"], ["rgb at 1"], "is no lighting node"),
        (["artnet 10.0.0"], ["rgb at 1"], "Expected 4 octets in '10.0.0'"),
        (["sacn 10.0.0.1 universe 0"], ["rgb at 1"], "from 1 to 63999"),
        (["sacn 10.0.0.1:99999"], ["rgb at 1"], "no port 99999"),
        (["sacn 10.0.0.1"], [], "describe the lamps too"),
        ([], ["laser at 1"], "'laser at 1' is no fixture"),
        ([], ["rgb at 511"], "needs channel 513"),
        ([], ["rgb at 0"], "needs channel 0"),
        ([], ["rgb at 1 x2", "dimmer at 6"], "'rgb at 1 x2' and 'dimmer at 6' both use channel 6"),
    ],
)
def test_a_mistake_in_the_settings_is_named(tmp_path, nodes, fixtures, cause):
    with pytest.raises(BanwuError, match=re.escape(cause)):
        parse({"lights": {"nodes": nodes, "fixtures": fixtures}}, tmp_path)
