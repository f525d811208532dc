from types import SimpleNamespace

from banwu.box.venue import news
from banwu.box.venue.messages import RoomReport
from banwu.box.venue.rooms import KnownRoom, Rooms


def test_a_single_change_is_told_at_once_and_a_stream_of_them_seldom(tmp_path, monkeypatch):
    clock = SimpleNamespace(now=0, value=0)
    monkeypatch.setattr(news, "time", SimpleNamespace(monotonic=lambda: clock.now))
    feed, room = news.NewsFeed(Rooms(tmp_path)), KnownRoom("101", RoomReport())
    feed.add_mark("songs", lambda: clock.value, longest_rest=30)
    feed.read_marks()

    def seconds_with_news(seconds, changing):
        told = []
        for clock.now in seconds:
            clock.value += clock.now in changing
            before = feed.news_for(room)
            feed.read_marks()
            if feed.news_for(room) != before:
                told.append(clock.now)
        return told

    assert seconds_with_news(range(1, 100), changing=[5, 9]) == [5, 9]
    assert seconds_with_news(range(100, 200), changing=range(200)) == [100, 101, 103, 107, 115, 131, 161, 191]
    assert seconds_with_news(range(200, 400), changing=[300, 302]) == [221, 300, 302]
