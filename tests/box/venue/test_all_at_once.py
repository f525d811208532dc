import asyncio

from banwu.box.api.access.credentials import Access
from banwu.box.state.devices import Devices

ROOMS, FEW_TURNS = 400, 10


def test_rooms_that_call_at_once_are_recognised_together_and_not_one_in_each_turn_of_the_event_loop(tmp_path):
    device, secret = Devices(tmp_path).add("208", "room")

    async def all_call():
        access = Access(Devices(tmp_path))
        calls = [asyncio.ensure_future(access.by_secret(secret)) for _ in range(ROOMS)]
        await calls[0]
        for _ in range(FEW_TURNS):
            await asyncio.sleep(0)
        return [call.result().id for call in calls if call.done()]

    assert asyncio.run(all_call()) == [device.id] * ROOMS
