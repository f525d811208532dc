from collections import Counter

from models.train.split import GTZAN_DUPLICATES, artist_split, gtzan_split, jku_split, singer_split


def test_a_duplicate_clip_is_always_on_its_twins_side():
    for one, other in GTZAN_DUPLICATES.items():
        assert gtzan_split(one) == gtzan_split(other)


def test_an_artist_is_on_one_side_however_the_name_is_spelt():
    for number in range(50):
        spellings = (f"The Band {number}", f"band {number}", f"Band-{number} [1]")
        assert len({artist_split(name) for name in spellings}) == 1


def test_about_a_fifth_of_the_artists_are_kept_for_testing():
    counts = Counter(artist_split(f"artist {number}") for number in range(1000))
    assert 150 < counts["test"] < 250
    assert 100 < counts["validation"] < 200


def test_excerpts_of_one_recording_or_one_singer_stay_together():
    for number in range(50):
        assert jku_split(f"Media-{number}_3.0-13.0") == jku_split(f"Media-{number}_12.5-22.5")
        assert singer_split(f"ariel_{number}") == "test"
