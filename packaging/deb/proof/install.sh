#!/bin/bash
# A package's life on a bare Debian 12.
. /proof/checks.sh
SONG="/srv/songs/邓丽君 - 甜蜜蜜.wav"

as_it_was() {
  says "style rock" banwu label "$SONG"
  says "^dancers = 3" cat /etc/banwu/banwu.toml
  says "Room +208 牡丹厅" banwu status
  says "Moves +spring" banwu status
  says "trusted +hq" banwu moves keys list
  probe dance "$SONG"
}

check "it installs with no network, no compiler and no Python yet, and the service starts" '
  not command -v cc
  not command -v python3
  [ "$(ls /sys/class/net)" = lo ]
  mkdir stick
  mv /var/cache/apt/archives/*.deb stick
  cp /proof/banwu.deb stick
  apt-get install -y --no-install-recommends ./stick/*.deb
  systemctl is-active banwu
  systemctl is-enabled banwu'
check "it reloads with only what it depends on" 'systemctl reload banwu; systemctl is-active banwu'
check "every library that it loads is there" '
  find /usr/lib/banwu -name "*.so" ! -path "*.libs/*" -exec ldd {} + >libraries 2>&1 || true
  grep -q libavcodec libraries
  not grep "not found" libraries'
check "its modules and moves come compiled" '
  says "/__pycache__/status" $PYTHON -B -v -m banwu status >/dev/null
  not says "code object from /usr/lib/banwu.*\.py$" $PYTHON -B -v -m banwu status >/dev/null
  banwu moves list >/dev/null
  [ -z "$(find /var/cache/banwu -name "*.npy")" ]'
check "every module of banwu loads" 'probe modules'
check "without songs it idles, and says what is missing" 'eventually "says \"/srv/songs is missing\" banwu status"'
check "one answers file sets it up" '
  probe song "$SONG" 30
  make_pack
  sed "s/^# key/key/" /usr/share/doc/banwu/examples/answers.txt >example.txt
  banwu setup example.txt
  says "Room +208" banwu status'
check "the same answers again change nothing, and do not stop the show" '
  pid=$(unit MainPID)
  says "already set up" banwu setup example.txt
  [ "$(unit MainPID)" = "$pid" ]'
check "a song is heard and danced" 'probe dance "$SONG"'
check "root labels a song and installs a pack from /root, and leaves no file of its own" '
  banwu label "$SONG" --style rock
  banwu moves install spring-1.banwupack
  for format in dance bvh vrma glb vmd png; do banwu dance "$SONG" -o dance.$format; done
  banwu analyze "$SONG" --plot plot.png
  banwu hub export all.banwu
  probe settings "{\"dancers\": 3}"
  all_the_boxs_own
  as_it_was'
check "the doctor finds nothing wrong, also for a user who has root's password and no sudo" '
  banwu doctor
  useradd tech
  echo root:proof | chpasswd
  echo proof | says "style rock" runuser -u tech -- banwu label "$SONG"
  echo proof | runuser -u tech -- banwu doctor --port 8770
  echo wrong | not runuser -u tech -- banwu doctor
  all_the_boxs_own'
check "an upgrade restarts it, with labels, settings, keys and pack kept" '
  pid=$(unit MainPID)
  dpkg -i /proof/next.deb
  says "next" dpkg-query -W banwu
  [ "$(unit MainPID)" != "$pid" ]
  as_it_was'
check "removal stops it, and leaves no program" '
  apt-get remove -y banwu
  not systemctl is-active banwu
  [ ! -e /usr/lib/banwu ]
  [ ! -e /usr/bin/banwu ]'
check "installed again, it is as it was" 'dpkg -i /proof/banwu.deb; as_it_was'
check "a purge leaves the songs, even one put among its own files, and sets the labels aside" '
  cp "$SONG" /var/lib/banwu/stray.wav
  sha256sum "$SONG" /var/lib/banwu/stray.wav >sums
  apt-get purge -y banwu
  sha256sum -c sums
  rm /var/lib/banwu/stray.wav
  rmdir /var/lib/banwu
  left=$(find /etc /usr /run /var /mnt -iname "*banwu*" ! -path "/var/backups/*" ! -path "/run/systemd/*" | tee /dev/stderr)
  [ -z "$left" ]'
check "labels that were set aside can be put back" '
  dpkg -i /proof/banwu.deb
  says "no labels" banwu label "$SONG"
  cp -r /var/backups/banwu/*/. /var/lib/banwu
  systemctl restart banwu
  all_the_boxs_own
  says "style rock" banwu label "$SONG"'
finish
