# A hub and two rooms: from release 0.1.0 to this one by hand, and from this one to a next through the hub.
# The east room keeps its songs and the hub's token. The west room gives both up, and is admitted.
. "$here/proof/outside/boxes.sh"
PATIENCE=900 REST=2 # seconds
STICK=$BOXES/stick
SITE=usr/lib/banwu/lib/python3.11/site-packages
SONG=/srv/songs/甜蜜蜜.wav
THIS=$(dpkg-deb -f "$package" Version)
BROKEN=${THIS%.*}.$((${THIS##*.} + 1))
NEXT=${THIS%.*}.$((${THIS##*.} + 2))

later_package() { # later_package VERSION: the unpacked package, as that version
  local info=("$STICK/tree/$SITE"/banwu-*.dist-info)
  sed -i "s/^Version: .*/Version: $1/" "$info/METADATA"
  mv "$info" "${info%/*}/banwu-$1.dist-info"
  rebuild "$STICK/tree" "$1" "$STICK/$1.deb"
}

append() { # append MODULE <CODE
  local file=$STICK/tree/$SITE/banwu/$1.py
  cat >>"$file"
  rm "${file%/*}/__pycache__/${1##*/}".*.pyc
}

break_the_package() { # It starts well and migrates the stores, but cannot dance. It fails once the proof lets it.
  append box/decisions/table <<<"FORMAT = 99"
  append box/catalogue/schema <<<"FORMAT = 99"
  append box/decisions/migrations <<'CODE'
def migrate(table, state, earlier=migrate):
    earlier(table, state)
    table.database.execute("PRAGMA user_version = 99")
CODE
  append choreo/choreographer <<'CODE'
def choreograph(*_, **__):
    import os, time
    while not os.path.exists("/run/may-fail"):
        time.sleep(1)
    raise RuntimeError("this release cannot dance")
CODE
}

stage_of() { # stage_of BOX: of its last attempt
  tail -n 1 "$BOXES/$1/var/lib/banwu-upgrade/attempts" | cut -f 2,4,6 | tr '\t' ' '
}

room_at() { # room_at VERSION STAGE: prints the first room to get there
  local room
  for room in east west; do
    if grep -qsP "^\w+\t$1\t\S+\t$2\t" "$BOXES/$room/var/lib/banwu-upgrade/attempts"; then echo $room && return; fi
  done
  return 1
}

other_room() {
  [ "$1" = east ] && echo west || echo east
}

runs() { # runs BOX VERSION: by dpkg's word and by its own
  eventually "on $1 no_upgrade_is_under_way"
  on "$1" "[ \"\$(dpkg-query -W -f '\${Status} \${Version}' banwu)\" = 'install ok installed $2' ]
    [ \"\$(probe field /api/status version)\" = $2 ]
    [ -z \"\$(find /usr/lib/banwu -name '*.dpkg-*')\" ]"
}

dances() { # dances BOX: the hub's song, by its id
  on "$1" "probe dance $(cat "$STICK/song-id"); probe stop"
}

is_intact() { # is_intact BOX
  on "$1" "[ \$(probe field /api/settings offset_ms) = $(cat "$STICK/offset-$1") ]
    [ \$(probe field /api/settings dancers) = 3 ]
    says 'Room +$1' banwu status
    says 'Moves +spring' banwu status
    says 'trusted +hq' banwu moves keys list
    says rock banwu label --list
    all_the_boxs_own"
  dances "$1"
}

set_offset() { # set_offset BOX MILLISECONDS: a setting that no other box holds, and so none could give back
  on "$1" "probe settings '{\"offset_ms\": $2}'"
  echo "$2" >"$STICK/offset-$1"
}

install_by_hand() { # install_by_hand BOX DEB: with Debian's packages, as on a technician's stick
  on "$1" "apt-get install -y --no-install-recommends /stick/debian/*.deb /stick/$2"
}

cut_while_unpacking() { # cut_while_unpacking BOX [-f]: while dpkg puts banwu's own modules in place
  local module=$BOXES/$1/$SITE/banwu/box/daemon.py.dpkg-new waiting
  REST=0.05 eventually "[ -e $module ]"
  REST=0.01 eventually "[ ! -e $module ]"
  cut_the_power "$@"
  [ "$(peek "$1")" = half-installed ]
  waiting=$(find "$BOXES/$1/usr/lib/banwu" -name '*.dpkg-new' | wc -l)
  printf '\nfigure: %s of about %s new files were not yet in place\n' "$waiting" "$(find "$STICK/tree/$SITE" -type f | wc -l)"
}

seconds_between() { # seconds_between BOX STAGE STAGE: in its last attempt
  awk -F '\t' -v from="$2" -v to="$3" '$4 == from {start = $5} $4 == to {end = $5} END {print end - start}' \
    "$BOXES/$1/var/lib/banwu-upgrade/attempts"
}

open_venue
make_box hub 10.77.0.1
make_box east 10.77.0.2
make_box west 10.77.0.3
mkdir "$STICK"/{debian,usb}
cp "$work"/base/var/cache/apt/archives/*.deb "$STICK/debian"
cp "$released" "$STICK/0.1.0.deb"
cp "$package" "$STICK/$THIS.deb"
dpkg-deb --raw-extract "$package" "$STICK/tree"
rm "$STICK/tree/DEBIAN/md5sums"
for box in hub east west; do power_on $box; done

check "a hub and two rooms run 0.1.0, with a label, settings, a key and a pack" '
  for box in hub east west; do install_by_hand $box 0.1.0.deb; done
  on hub "PYTHONPATH=/stick/tree/$SITE python3 /proof/probe.py song /stick/song.wav 30; cd /stick; make_pack; chmod a+r spring-1.*"
  on hub "answer \"room = hub\" \"phones = yes\" \"key = /stick/hq.pub\""
  token=$(cat "$BOXES/hub/var/lib/banwu/token")
  for room in east west; do
    on $room "answer \"room = $room\" \"hub = 10.77.0.1\" \"hub_token = $token\" \"key = /stick/hq.pub\""
  done
  for box in hub east west; do
    on $box "install -D -m 644 /stick/song.wav $SONG; banwu moves install /stick/spring-1.banwupack"
  done
  on hub "probe dance $SONG; banwu label $SONG --style rock; probe settings \"{\\\"dancers\\\": 3}\""
  on hub "probe field /api/status playback song id >/stick/song-id; probe stop"
  set_offset hub 10
  set_offset east 20
  set_offset west 30
  for room in east west; do
    on $room "systemctl restart banwu; probe dance $SONG; probe stop"
    eventually "on $room \"says rock banwu label $SONG\""
  done
  for box in hub east west; do is_intact $box; done'
check "a room loses power during apt install by hand, and comes back on 0.1.0 by itself" '
  on west sync
  install_by_hand west $THIS.deb &
  cut_while_unpacking west -f
  SECONDS=0
  power_on west
  runs west 0.1.0
  echo "figure: it is back $SECONDS s after the power"
  is_intact west'
check "all three are upgraded to $THIS by hand, with their data intact" '
  for box in hub east west; do install_by_hand $box $THIS.deb; done
  for box in hub east west; do runs $box $THIS; is_intact $box; done'
check "the west room gives up its songs and the token, finds the hub, is admitted over TLS, and dances" '
  on hub "banwu software keygen /root/software.key; cp /root/software.pub /stick"
  on hub "answer \"is_hub = yes\" \"software_key = /stick/software.pub\""
  on east "answer \"software_key = /stick/software.pub\""
  on west "rm -r /srv/songs; answer \"songs = none\" \"hub = auto\" \"software_key = /stick/software.pub\""
  eventually "on hub \"says west banwu hub waiting\""
  on hub "banwu hub admit --all"
  eventually "ip netns exec $NETWORK-west ss -Htn state established dst 10.77.0.1:8773 | grep ."
  not grep -F "$(cat "$BOXES/hub/var/lib/banwu/token")" "$BOXES/west/etc/banwu/banwu.toml"
  eventually "on hub \"says west banwu status --rooms && says east banwu status --rooms\""
  on hub "probe song /srv/songs/new.wav 20; probe dance /srv/songs/new.wav
    probe field /api/status playback song id >/stick/new-id; probe stop"
  eventually "on west \"probe dance $(cat "$STICK/new-id"); probe stop\""
  is_intact west'
check "the box's user cannot trust a key, and a release signed with the packs' key is refused" '
  later_package $NEXT
  on hub "not runuser -u banwu -- banwu software trust /stick/hq.pub
    banwu software sign /stick/$NEXT.deb --key /stick/hq.key -o /stick/usb
    says \"does not trust for software\" banwu moves stick /stick/usb
    says \"Releases +none\" banwu software status"
  rm "$STICK"/usb/*.banwurelease'
check "a stick gives the hub a release, which is not installed until somebody says so" '
  break_the_package
  later_package $BROKEN
  on hub "banwu software sign /stick/$BROKEN.deb --key software.key -o /stick/usb; banwu moves stick /stick/usb"
  grep "banwu $BROKEN is ready" "$STICK"/usb/banwu-reports/*
  runs hub $THIS
  [ -z "$(compgen -G "$BOXES/*/var/lib/banwu-upgrade/attempts")" ]'
check "it migrates the stores and fails its health check in the first room, which returns with what was decided since" '
  on hub "banwu upgrade start $BROKEN --now"
  eventually "room_at $BROKEN checking"
  first=$(room_at $BROKEN checking)
  eventually "on $first \"says $BROKEN probe field /api/status version\""
  set_offset $first 77
  on $first "banwu devices add new-screen --role screen; [ \$(probe format labels) = 99 ]; [ \$(probe format catalogue) = 99 ]"
  on $first "touch /run/may-fail"
  runs $first $THIS
  says "returned software_unhealthy" stage_of $first
  echo "figure: the return takes $(seconds_between $first returning returned) s"
  on $first "says new-screen banwu devices list; says \"cannot dance\" banwu status"
  is_intact $first'
check "the rollout stops there: no other box tries it, and that room does not try again" '
  first=$(room_at $BROKEN checking)
  eventually "on hub \"says stopped banwu upgrade status\""
  sleep 30 # longer than a hurried box waits
  [ "$(cat "$BOXES"/*/var/lib/banwu-upgrade/attempts | cut -f 1 | sort -u | wc -l)" = 1 ]
  on $first "says \"has failed on this box before\" banwu software install $BROKEN"
  for box in hub east west; do runs $box $THIS; done'
check "a sound release goes to one room first; the other loses power, and comes back on $THIS by itself" '
  on hub "banwu software sign /stick/$NEXT.deb /stick/debian/acl_*.deb --key software.key -o /stick/usb
    banwu moves stick /stick/usb
    banwu upgrade start $NEXT --now"
  eventually "room_at $NEXT installing"
  first=$(room_at $NEXT installing) second=$(other_room $first)
  not says "$NEXT" stage_of $second
  eventually "says \"$NEXT installing\" stage_of $second"
  says "$NEXT installed" stage_of $first
  cut_while_unpacking $second
  echo "figure: in the first room, installing took $(seconds_between $first installing checking) s and the health check" \
    "$(seconds_between $first checking installed) s"
  SECONDS=0
  power_on $second
  runs $second $THIS
  echo "figure: it is back $SECONDS s after the power"
  says "returned software_interrupted" stage_of $second
  dances $second'
check "that room tries again, the hub follows, and all three run $NEXT with their data intact" '
  for box in east west hub; do
    REST=10 eventually "on hub \"banwu upgrade now\"; says \"$NEXT installed\" stage_of $box"
  done
  eventually "on hub \"says \\\"finished, 3 of 3 done\\\" banwu upgrade status\""
  for box in hub east west; do runs $box $NEXT; is_intact $box; done'
check "a room goes backwards only when a technician says so, and is left there" '
  on hub "banwu software sign /stick/$THIS.deb --key software.key -o /stick"
  on east "banwu software add /stick/banwu_${THIS}_*.banwurelease
    says \"is older than $NEXT\" banwu software install $THIS
    banwu software install $THIS --backwards"
  eventually "on hub \"says \\\"east.*keeps its version\\\" banwu upgrade status\""
  runs east $THIS
  is_intact east'
check "a purge leaves nothing of the venue or of its upgrades" '
  for box in east west hub; do
    on $box "apt-get purge -y banwu
      not grep . <(find /etc /usr /var -xdev -ipath \"*banwu*\" ! -path \"/var/backups/*\")"
  done'
finish
