#!/bin/bash
# What needs a kernel of its own. The processor may be emulated, so `prepare` does the heavy work beforehand.
. /proof/checks.sh
PATIENCE=240 REST=3 # seconds
PASSWORD='p,a$s "w#rd 密码'
SONG=/mnt/banwu-songs/甜蜜蜜.wav
qemu() { echo "qemu: $*" >/dev/console; }

outside() { # outside screen|sound: whether the stage is seen to move, or sound has been heard
  { echo "ask: $1" >&0 && read -r reply; } <>/dev/console
  [ "$reply" = yes ]
}

next_boot() { # next_boot FUNCTION
  echo "failures=$failures; $1" >/proof/next
  sync /proof/next /proof
}

cut_the_power() {
  qemu system_reset
  sleep infinity
}

prepare() {
  set -e
  probe song /srv/server/甜蜜蜜.wav 60
  probe song /srv/jingle.wav 12
  make_pack
  mkdir /proof/stick
  mv spring-1.banwupack /proof/stick
  useradd ktv
  printf '%s\n' "$PASSWORD" "$PASSWORD" | smbpasswd -s -a ktv
  printf '[歌库 2]\npath = /srv/server\nvalid users = ktv\n' >>/etc/samba/smb.conf
  echo '/srv/server 127.0.0.1(ro,no_subtree_check)' >>/etc/exports
  answer "room = 208" 'songs = \\127.0.0.1\歌库 2' "user = ktv" "password = $PASSWORD" "key = hq.pub"
  rm answers.txt
}

first_boot() {
  check "with its share absent at boot it is ready, and the doctor names the share" '
    systemctl is-active banwu
    eventually "says \"banwu-songs is missing\" banwu status"
    says "share is not mounted" banwu doctor'
  check "once the Windows share is there, it is mounted read-only and its song is danced" '
    systemctl start smbd
    eventually "says \"1 song: 1 heard\" banwu status"
    says "cifs +ro," findmnt /mnt/banwu-songs
    probe dance $SONG'
  check "the password is in one file, which only root reads" '
    [ "$(grep -rlF "w#rd" /etc /var/lib/banwu /run/banwu)" = /etc/credstore/banwu-share ]
    not runuser -u banwu cat /etc/credstore/banwu-share
    { journalctl --no-pager; systemctl show banwu-share; cat /proc/mounts; } >seen
    not grep -F "w#rd" seen'
  check "a pack on a USB stick is installed" '
    qemu device_add usb-storage,drive=stick,id=plug
    eventually "says \"Installed spring\" journalctl -u banwu-stick@sda"
    eventually "says \"Moves +spring\" banwu status"
    qemu device_del plug
    all_the_boxs_own'
  check "banwu play is heard from the sound card" '
    not outside sound
    banwu play /srv/jingle.wav
    outside sound'
  check "the kernel enforces the memory cap; a worker that is killed for it is replaced, and the daemon lives" '
    group=/sys/fs/cgroup/system.slice/banwu.service
    pid=$(unit MainPID) cap=$(unit MemoryMax)
    [ "$(cat $group/memory.max)" = "$cap" ]
    worker=$(ps -o pid= --ppid "$pid" --sort -rss | awk "NR == 1 {print \$1}")
    choom --adjust 1000 --pid "$worker"
    systemctl set-property --runtime banwu MemoryMax=900M
    not sh -c "echo \$\$ >$group/cgroup.procs && exec tail /dev/zero"
    grep "^oom_kill [2-9]" $group/memory.events
    systemctl set-property --runtime banwu MemoryMax=$cap
    probe settings "{\"dancers\": 2}"
    probe dance $SONG
    [ ! -e /proc/$worker ]
    [ "$(unit MainPID)" = "$pid" ]'
  check "a wrong password is reported at once, and giving the share up unmounts it" '
    says "not mounted.*Permission denied" answer "songs = //127.0.0.1/歌库 2" "user = ktv" "password = wrong"
    answer "songs = //127.0.0.1/歌库 2" "user = ktv" "password = $PASSWORD"
    findmnt /mnt/banwu-songs
    answer "songs = /srv/server"
    not findmnt /mnt/banwu-songs'
  check "an NFS share takes its place" '
    systemctl start nfs-server
    answer "songs = 127.0.0.1:/srv/server"
    eventually "says \" nfs\" findmnt /mnt/banwu-songs"
    [ ! -e /etc/credstore/banwu-share ]
    probe dance $SONG'
  next_boot after_the_power_cut
  systemctl --quiet enable nfs-server
  sync
  check "a label, a setting and the kiosk are given just before the power is cut" '
    banwu label $SONG --style rock
    probe settings "{\"offset_ms\": 40}"
    answer "kiosk = yes"'
  cut_the_power
}

all_is_kept() {
  eventually "findmnt /mnt/banwu-songs"
  says "style rock" banwu label $SONG
  says "^offset_ms = 40" cat /etc/banwu/banwu.toml
  says "Moves +spring" banwu status
}

after_the_power_cut() {
  check "after the power cut, the kiosk shows the stage by itself" '
    eventually "outside screen"
    [ "$(unit NRestarts banwu-kiosk)" = 0 ]'
  check "it shows the stage again when its page has crashed" '
    pkill -KILL -u banwu-kiosk -f type=renderer
    eventually "says \"page has crashed\" journalctl -b -t banwu-kiosk"
    outside screen || true # the next look then compares two pictures from after the crash
    eventually "outside screen"
    [ "$(unit NRestarts banwu-kiosk)" = 0 ]'
  check "the kiosk is switched off again" '
    answer "kiosk = no"
    eventually "not pgrep -u banwu-kiosk \"chromium|cage|kiosk|python\""'
  check "the share, the label, the setting and the pack are there" all_is_kept
  next_boot after_the_broken_upgrade
  dpkg -i /proof/next.deb >/dev/null 2>&1 &
  until compgen -G '/usr/lib/banwu/lib/*/site-packages/numpy/*.dpkg-new' >/dev/null; do sleep 0.2; done
  sync
  cut_the_power
}

after_the_broken_upgrade() {
  check "after a power cut half-way through an upgrade, the old version is put back and dances" '
    eventually no_upgrade_is_under_way
    says "cut short" journalctl -b -t banwu-upgrade
    says "^installed [0-9.]+$" dpkg-query -W -f "\${db:Status-Status} \${Version}" banwu
    systemctl is-active banwu
    all_is_kept
    probe dance $SONG'
  check "the same apt command then upgrades it" '
    apt-get install -y --no-install-recommends /proof/next.deb
    says "^installed .*next" dpkg-query -W -f "\${db:Status-Status} \${Version}" banwu
    [ -z "$(find /usr -name "*.dpkg-*")" ]
    systemctl is-active banwu
    all_is_kept'
  check "a purge unmounts the share, and leaves its songs" '
    findmnt /mnt/banwu-songs
    dpkg --purge banwu
    [ ! -e /mnt/banwu-songs ]
    [ -s /srv/server/甜蜜蜜.wav ]'
  finish
}

if [ "${1:-}" = prepare ]; then prepare; elif [ -e /proof/next ]; then . /proof/next; else first_boot; fi
