#!/bin/bash
# The hardened service at work, among a venue's users and players.
. /proof/checks.sh
SONG=/home/ktv/songs/home.wav
as() { runuser -u "$1" -- "${@:2}"; }
restarted() { eventually "[ \$(unit MainPID) != $1 ] && systemctl is-active banwu"; }

check "it installs" '
  dpkg -i /proof/banwu.deb
  useradd -m ktv
  useradd -m tech
  chmod 700 /home/*
  echo "tech ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/tech'
check "systemd-analyze scores the running unit at 2.5 or better" '
  systemd-analyze security --threshold=25 banwu >score
  echo "figure: $(tail -n 1 score)"'
check "a bad answers file names its line, and changes nothing" '
  before=$(cat /etc/banwu/banwu.toml; ls /etc/default)
  says "line 3: .*kiosk" answer "room = 1" "player = mpv /tmp/mpv" "kiosc = yes"
  mkdir -m 700 /srv/private
  says "line 2: .*cannot be read by the user banwu" answer "room = 1" "songs = /srv/private"
  [ "$before" = "$(cat /etc/banwu/banwu.toml; ls /etc/default)" ]'
check "it dances songs from a private home folder" '
  probe song $SONG 60
  mkdir -p /media/ktv/DISK
  chmod 750 /media/ktv
  answer "songs = /home/ktv/songs" "songs = /media/ktv/DISK" "player = mpv /tmp/mpv.socket"
  probe dance $SONG
  not as banwu ls /home/ktv'
check "and from a disk that is mounted in /media after it has started" '
  mount -t tmpfs -o mode=755 disk /media/ktv/DISK
  probe song /media/ktv/DISK/disk.wav 20
  eventually "says \"2 songs: 2 heard\" banwu status"
  probe dance /media/ktv/DISK/disk.wav'
check "it follows another user's mpv, whose socket is private and in /tmp, through a restart of that" '
  for round in 1 2; do
    systemd-run --collect --unit player --uid ktv mpv --ao=null --vo=null --loop --input-ipc-server=/tmp/mpv.socket $SONG
    eventually "says \"Show +dancing: home\" banwu status"
    not as banwu test -w /tmp/mpv.socket
    systemctl stop player
    eventually "says \"player .* does not answer\" banwu status"
  done
  sleep 5
  [ -z "$(journalctl -u banwu -u banwu-mpv -S -4s -q | tee /dev/stderr)" ]'
check "it reaches a player on loopback" '
  systemd-run --unit pikaraoke python3 -m http.server --bind 127.0.0.1 --directory /proof 5555
  answer "player = pikaraoke"
  eventually "says \"GET /\" journalctl -u pikaraoke"
  systemctl stop pikaraoke
  answer "player = http"
  [ ! -e /run/banwu-mpv.socket ]
  not says banwu systemctl --failed'
check "anyone sees its status; the other commands go through sudo, and leave no foreign file" '
  says "Frames" as ktv banwu status
  not as ktv banwu label $SONG --style rap </dev/null
  as tech banwu label $SONG --style rock
  says "style rock" banwu label $SONG --state /var/lib/banwu/
  as tech banwu doctor
  says "rock" as tech banwu label --list
  as tech sudo banwu precompute /home/ktv/songs
  as ktv banwu dance $SONG -o /home/ktv/own.bvh
  all_the_boxs_own'
check "man pages and completion come from the commands" '
  says "doctor" man banwu
  says "--serial" man banwu-moves-sign
  . /usr/share/bash-completion/completions/banwu
  COMP_WORDS=(banwu moves ro) COMP_CWORD=2
  _banwu_completion banwu
  [ "${COMPREPLY[*]}" = rollback ]'
check "help and status are quick" '
  quick "banwu --help" banwu --help
  quick "banwu status as root" banwu status
  quick "banwu status as anyone" setpriv --reuid=ktv --regid=ktv --clear-groups banwu status'
check "every selector dances within the sandbox" '
  for selector in $($PYTHON -c "from banwu.terms import SELECTORS; print(*SELECTORS)") auto; do
    probe settings "{\"selector\": \"$selector\"}"
    probe dance $SONG
  done'
check "a reload with no new table does not stop the show" '
  probe dance $SONG
  systemctl reload banwu
  eventually "says Reloaded journalctl -u banwu -p info..info"
  says "Show +dancing" banwu status'
check "a reload takes up a new port, in the same process" '
  pid=$(unit MainPID)
  sed -i "s/^port = 8770/port = 8790/" /etc/banwu/banwu.toml
  systemctl reload banwu
  eventually "says :8790 unit StatusText && systemctl is-active banwu"
  [ "$(unit MainPID)" = "$pid" ]
  says Frames as ktv banwu status
  probe dance $SONG'
check "a reload of a file with a mistake fails, and the show goes on" '
  sed -i "s/^port = /prot = /" /etc/banwu/banwu.toml
  not systemctl reload banwu
  eventually "says \"did you mean network.port\" journalctl -u banwu"
  says "Show +dancing" banwu status
  sed -i "s/^prot = /port = /" /etc/banwu/banwu.toml'
check "a song with a GBK name that fails is a warning in the journal" '
  echo "not a song" >"/home/ktv/songs/$(printf "\xc7\xe7\xcc\xec").mp3"
  eventually "says 晴天 journalctl -u banwu -p warning..warning"'
check "it is restarted after a crash" '
  pid=$(unit MainPID)
  kill -KILL "$pid"
  restarted "$pid"
  probe dance $SONG'
check "the watchdog leaves it alone while frames flow" '
  pid=$(unit MainPID)
  sleep 25
  [ "$(unit MainPID)" = "$pid" ]
  not says "Watchdog timeout" journalctl -u banwu'
check "and restarts it when the frame loop alone stalls" '
  pid=$(unit MainPID)
  probe stall "$pid" >held &
  eventually "[ -s held ]"
  SECONDS=0
  eventually "says \"Only [0-9]+ frames\" banwu status"
  restarted "$pid"
  echo "figure: frames are back after $SECONDS s"
  says "Watchdog timeout" journalctl -u banwu
  says "frame_loop.py" journalctl -u banwu'
check "it stops cleanly" 'systemctl stop banwu; [ "$(unit Result)" = success ]'
check "a purge shuts the home folder again" '
  says "user:banwu" getfacl /home/ktv
  dpkg --purge banwu
  not says "user:banwu" getfacl /home/ktv /media/ktv
  [ -s $SONG ]'
finish
