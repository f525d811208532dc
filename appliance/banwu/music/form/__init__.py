"""A song's form: where its sections start, which of them are the same music, and what they are called.

`sections.find_sections` is the way in. It takes these steps:

1. `medley` parts a long recording into songs.
2. `measurements` gathers what is known of each beat, with `similarity` between beats and `singing` from the lyrics.
3. `boundary_features` gives the odds that a section starts at each bar line.
4. `chorus` chooses among the `chorus_candidates`, by their `chorus_features`.
5. `segments` cuts up what lies between the choruses.
6. `naming` calls each segment intro, verse, chorus, bridge, interlude or outro.

Both sets of features are summed with fitted `weights`.
"""
