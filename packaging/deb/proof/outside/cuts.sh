# Power cuts all through an upgrade. The package is a stand-in, so that each round takes seconds: it has the real
# maintainer scripts, upgrade scripts and upgrade units, and in place of the program some files that name its version.
. "$here/proof/outside/boxes.sh"
CUTS=${CUTS:-8} # for each kind of upgrade

stand_in() { # stand_in VERSION [POSTINST-CODE]
  local tree=$BOXES/tree-$1 number
  mkdir -p "$tree"/usr/lib/banwu/{files,only-$1} "$BOXES/stick/$1"
  dpkg-deb --control "$package" "$tree/DEBIAN"
  tar -x -C "$tree" -f "$BOXES/real.tar"
  sed -i '/^Depends:/d; s/^Installed-Size:.*/Installed-Size: 2000/' "$tree/DEBIAN/control"
  sed -i "2i ${2:-true}" "$tree/DEBIAN/postinst"
  rm "$tree/DEBIAN/md5sums"
  for number in {1..300}; do echo "$1" >"$tree/usr/lib/banwu/files/$number"; done
  echo "$1" >"$tree/usr/lib/banwu/only-$1/file"
  cp "$here/proof/stand-in/banwu.service" "$tree/lib/systemd/system"
  cp "$here/proof/stand-in/step" "$tree/usr/lib/banwu/upgrade"
  rebuild "$tree" "$1" "$BOXES/stick/$1/banwu.deb"
}

library() { # library VERSION FOLDER: a package of Debian's that a release brings
  mkdir -p "$BOXES/library"/{DEBIAN,usr/lib/needed}
  printf '%s\n' "Package: libneeded" "Version: 0" "Architecture: all" "Maintainer: none" "Description: none" \
    >"$BOXES/library/DEBIAN/control"
  echo "$1" >"$BOXES/library/usr/lib/needed/file"
  rebuild "$BOXES/library" "$1" "$BOXES/stick/$2/libneeded.deb"
}

running() {
  on box 'cat /run/banwu-runs'
}

the_other() {
  [ "$(running)" = 1.0.0 ] && echo 2.0.0 || echo 1.0.0
}

ask_for() { # ask_for VERSION
  on box "install -d -o banwu /var/lib/banwu/software
    echo $(head -c 8 /dev/urandom | od -An -tx1 | tr -d ' ') $1 backwards >/var/lib/banwu/software/new
    sync /var/lib/banwu/software/new
    mv /var/lib/banwu/software/{new,request}"
}

last_stage() {
  tail -n 1 "$BOXES/box/var/lib/banwu-upgrade/attempts" | cut -f 4,6
}

at_rest() {
  REST=0.2 eventually "on box no_upgrade_is_under_way"
}

is_whole() { # is_whole VERSION...: it runs one of them, and nothing is left of the upgrade
  at_rest
  [[ " $* " == *" $(running) "* ]]
  on box 'set -x
    systemctl is-active banwu
    systemctl is-active banwu-upgrade.path
    [ "$(dpkg-query -W -f "\${Status} \${Version}" banwu)" = "install ok installed $(cat /run/banwu-runs)" ]
    [ "$(cat /usr/lib/banwu/{files,only-*}/* | sort -u)" = "$(cat /run/banwu-runs)" ]
    [ -z "$(dpkg --audit; find /usr/lib/banwu /usr/lib/needed -name "*.dpkg-*")" ]
    [ ! -e /var/lib/banwu-mixed ]
    [ ! -e /var/lib/banwu-upgrade/before.deb ]
    not grep -E "preparing|installing|checking|returning|stuck" <(tail -n 1 /var/lib/banwu-upgrade/attempts)'
}

upgrade_well() { ask_for "$target" && at_rest; }
upgrade_badly() { ask_for 3.0.0 && at_rest; }
upgrade_by_hand() { on box "apt-get install -y --allow-downgrades /stick/$target/banwu.deb"; }

cut_all_through() { # cut_all_through UPGRADE: at even steps of the time that it takes; every third recovery is cut too
  local started=${EPOCHREALTIME/./} microseconds round before target found=
  target=$(the_other)
  "$1"
  microseconds=$((${EPOCHREALTIME/./} - started))
  for round in $(seq "$CUTS"); do
    before=$(running) target=$(the_other)
    PATIENCE=0 "$1" >/dev/null 2>&1 &
    sleep "$((microseconds * round / (CUTS + 1)))e-6"
    cut_the_power box
    wait $! || true
    found+="$(peek box)"$'\n'
    power_on box
    if [ $((round % 3)) = 0 ]; then
      sleep "$((microseconds * round / CUTS / 4))e-6"
      cut_the_power box
      power_on box
    fi
    if [ "$1" = upgrade_badly ]; then is_whole "$before"; else is_whole "$before" "$target"; fi
  done
  echo "figure: the cuts left it" $(sort <<<"${found%$'\n'}" | uniq -c | awk '{print $2 " (" $1 ")"}')
}

cut_while_unpacking() { # cut_while_unpacking UPGRADE
  local before target files=$BOXES/box/usr/lib/banwu/files
  before=$(running) target=$(the_other)
  PATIENCE=0 "$1" >/dev/null 2>&1 &
  timeout 60 sh -c "until [ -e $files/150.dpkg-new ]; do :; done"
  cut_the_power box
  [ "$(peek box)" = half-installed ]
  # dpkg renames its files too quickly to be caught half-way, so the mixture is made here, and made worse.
  echo "$target" | tee "$files"/{1..150} "$files/stray" >/dev/null
  rm -rf "$BOXES/box/usr/lib/banwu/upgrade" "$BOXES"/box/lib/systemd/system/banwu-*
  power_on box
  is_whole "$before"
}

open_venue
make_box box 10.77.0.2
dpkg-deb --fsys-tarfile "$package" >"$BOXES/all.tar"
mkdir "$BOXES/real"
tar -x -C "$BOXES/real" -f "$BOXES/all.tar" ./etc ./lib ./usr/lib/{banwu/upgrade,sysusers.d,tmpfiles.d} ./usr/share/banwu
tar -c -C "$BOXES/real" -f "$BOXES/real.tar" .
for version in 1.0.0 2.0.0 3.0.0 5.0.0; do stand_in $version; done
stand_in 4.0.0 'exit 1'
library 2 2.0.0
library 1 1.0.0
echo "Depends: libabsent" >>"$BOXES/tree-5.0.0/DEBIAN/control"
rebuild "$BOXES/tree-5.0.0" 5.0.0 "$BOXES/stick/5.0.0/banwu.deb"
power_on box

check "a release is installed with the package that it brings, and going back leaves that package as it is" '
  on box "dpkg -i /stick/1.0.0/banwu.deb"
  ask_for 2.0.0
  is_whole 2.0.0
  ask_for 1.0.0
  is_whole 1.0.0
  on box "grep 2 /usr/lib/needed/file"'
check "a release that lacks a package is refused, and the box is not stopped" '
  started=$(on box "unit InvocationID")
  ask_for 5.0.0
  is_whole 1.0.0
  says "refused.software_needs_packages" last_stage
  on box "says libabsent tail -n 1 /var/lib/banwu-upgrade/attempts"
  [ "$(on box "unit InvocationID")" = "$started" ]'
check "a request that makes no sense is dropped" '
  on box "mkdir /var/lib/banwu/software/request; chown banwu /var/lib/banwu/software/request"
  is_whole 1.0.0
  ask_for "../2.0.0"
  is_whole 1.0.0'
check "a release whose maintainer script fails is taken back" '
  ask_for 4.0.0
  is_whole 1.0.0
  says "returned.software_not_installed" last_stage'
check "so is one that fails its health check" '
  upgrade_badly
  is_whole 1.0.0
  says "returned.software_unhealthy" last_stage'
check "an upgrade that is killed is taken back with no reboot" '
  ask_for 2.0.0
  REST=0.05 eventually "says checking last_stage"
  on box "systemctl kill --signal KILL banwu-upgrade.service"
  eventually "says returned last_stage"
  is_whole 1.0.0'
for upgrade in upgrade_well upgrade_by_hand; do
  check "$upgrade: cut while dpkg unpacks, it goes back without the package's own scripts" "cut_while_unpacking $upgrade"
done
for upgrade in upgrade_well upgrade_badly upgrade_by_hand; do
  check "$upgrade: after each of $CUTS power cuts, one whole version runs" "cut_all_through $upgrade"
done
check "with dpkg out of order, the files of the release before are put back all the same" '
  before=$(running)
  ask_for 3.0.0
  REST=0.05 eventually "says checking last_stage"
  cut_the_power box
  peek box
  echo nonsense >"$BOXES/box/var/lib/dpkg/updates/9999"
  power_on box
  at_rest
  says stuck last_stage
  [ "$(running)" = "$before" ]
  on box "rm /var/lib/dpkg/updates/9999; dpkg -i /var/lib/banwu-upgrade/last-good.deb"
  ask_for "$(the_other)"
  is_whole 1.0.0 2.0.0
  says installed last_stage'
finish
