"""A song's form: where its sections start, which of them are the same music, and what they are called.

`sections.find_sections` is the way in. It takes these steps:

1. `medley` parts a long recording into songs.
2. `measurements` gathers what is known of each beat, with `similarity` between beats and `singing` from the lyrics.
3. `odds` weighs each bar line as a boundary, by a linear model and a `network`. Both read the `boundary_features`,
   and the network reads the `bar_features` too.
4. `chorus` says how likely each bar is to be chorus, from the `chorus_candidates` and their `chorus_features`.
5. `segments` finds the cuts and the choruses that best agree with both.
6. `naming` calls each segment intro, verse, chorus, bridge, interlude or outro.

All that is fitted is in `weights`.
"""
