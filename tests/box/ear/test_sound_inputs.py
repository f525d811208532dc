import pytest

from banwu.box.ear.sound_inputs import SoundInput, input_called
from banwu.errors import BanwuError


def listed(*names):
    return [SoundInput(index, name, 2, 48_000) for index, name in enumerate(names)]


@pytest.mark.parametrize("name", ["usb audio", "USB Audio Device: -", "USB Audio Device: - (hw:1,0)"])
def test_a_card_is_found_under_another_number(name):
    inputs = listed("HDA Intel PCH: ALC892 Analog (hw:1,0)", "USB Audio Device: - (hw:2,0)")
    assert input_called(name, inputs).index == 1


def test_two_devices_of_one_card_are_told_apart():
    inputs = listed("Loopback: PCM (hw:3,0)", "Loopback: PCM (hw:3,1)")
    assert [input_called(each.name, inputs).index for each in inputs] == [0, 1]
    with pytest.raises(BanwuError, match=r'more than one device.*"Loopback: PCM", "Loopback: PCM \(device 1\)"'):
        input_called("Loopback", inputs)


@pytest.mark.parametrize("name", ["USB Audio", "0", "puls"])
def test_nothing_stands_in_for_an_input_that_is_not_there(name):
    with pytest.raises(BanwuError, match=r'not plugged in.*"Built-in: Microphone"'):
        input_called(name, listed("Built-in: Microphone (hw:0,0)", "pulse"))
