#!/bin/bash
# The largest job that a box accepts fits under its cap. machine.sh shows that the kernel enforces it.
. /proof/checks.sh

check "seven dancers in two songs of two hours, one after the other, stay under the memory cap" '
  dpkg -i /proof/banwu.deb
  probe settings "{\"dancers\": 7}"
  probe song /srv/songs/long.wav 7190
  probe song /srv/songs/next.wav 7180
  peak=$(probe peak /srv/songs/{long,next}.wav) cap=$(($(unit MemoryMax) >> 20))
  echo "figure: at most $peak MB of $cap MB"
  [ "$peak" -gt 100 ]
  [ "$peak" -lt $cap ]'
finish
