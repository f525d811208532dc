# Several boxes at once, for the parts that run outside them. Each is a container with an ext4 disk of its own, whose
# power can be cut. They meet on a bridge in a network namespace, and reach nothing else.
# `prove` gives $here, $work, $package and $released.
. "$here/proof/checks.sh"
BOXES=$work/boxes
NETWORK=banwu-proof-$$
CHECK_LOG=$work/check.log

recent_log() {
  local disk
  for disk in "$BOXES"/*.img; do
    echo "-- $(basename "$disk" .img)"
    on "$(basename "$disk" .img)" 'journalctl --no-pager -o cat -n 15 -t banwu -t banwu-upgrade'
  done 2>&1
}

open_venue() {
  trap close_venue EXIT
  rm -rf --one-file-system "$BOXES"
  mkdir -p "$BOXES"
  ip netns add "$NETWORK"
  ip -n "$NETWORK" link add name venue up type bridge
}

close_venue() {
  local disk name
  for disk in "$BOXES"/*.img; do
    name=$(basename "$disk" .img)
    ! mountpoint -q "$BOXES/$name" || cut_the_power "$name"
    ip netns delete "$NETWORK-$name"
  done
  ip netns delete "$NETWORK"
  rm -rf --one-file-system "$BOXES"
}

make_box() { # make_box NAME ADDRESS: a bare Debian 12. It sees $BOXES/stick as /stick.
  local name=$1 root=$BOXES/$1
  mkdir -p "$root" "$BOXES/stick"
  mke2fs -q -t ext4 -d "$work/base" "$root.img" 6G
  mount -o loop "$root.img" "$root"
  echo "$name" >"$root/etc/hostname"
  echo "127.0.0.1 localhost $name" >"$root/etc/hosts"
  : >"$root/etc/machine-id"
  systemctl --quiet --root "$root" mask console-getty.service apt-daily.timer apt-daily-upgrade.timer
  umount "$root"
  ip netns add "$NETWORK-$name"
  ip -n "$NETWORK" link add name "to-$name" master venue type veth peer name eth0 netns "$NETWORK-$name"
  ip -n "$NETWORK-$name" address add "$2/24" broadcast + dev eth0
  ip -n "$NETWORK-$name" link set dev eth0 up
  ip -n "$NETWORK-$name" link set dev lo up
}

groups_of() { # Each container's systemd needs control groups of its own.
  { findmnt -no TARGET -t cgroup2 && findmnt -no TARGET -t cgroup -O name=systemd || true; } | sed "s|\$|/$NETWORK-$1|"
}

power_on() { # power_on NAME
  local root=$BOXES/$1 group
  mountpoint -q "$root" || mount -o loop "$root.img" "$root"
  ip -n "$NETWORK" link set dev "to-$1" up
  (
    for group in $(groups_of "$1"); do mkdir -p "$group" && echo $BASHPID >"$group/cgroup.procs"; done
    echo $BASHPID >"$root.pid"
    # A container holds on to every mount that it was started beside, and another box's disk could then never stop.
    others=$(findmnt --list -no TARGET | grep -F "$BOXES/" | grep -vxF "$root" || true)
    exec unshare --mount sh -c 'for disk in $0; do umount "$disk"; done; exec "$@"' "$others" \
      systemd-nspawn --quiet --register=no --keep-unit --console=passive --machine="$NETWORK-$1" -D "$root" --boot \
      --network-namespace-path="/run/netns/$NETWORK-$1" --bind-ro="$here/proof:/proof" --bind="$BOXES/stick:/stick"
  ) </dev/null >"$root.log" 2>&1 &
  REST=0.2 eventually "on $1 'systemctl is-active basic.target'"
}

init_of() {
  pgrep --parent "$(cat "$BOXES/$1.pid")" --exact systemd
}

on() { # on NAME CODE: as root, with checks.sh. Each command of the code must succeed.
  nsenter --target "$(init_of "$1")" --all env -i PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 \
    DEBIAN_FRONTEND=noninteractive bash -c ". /proof/checks.sh; set -e -o pipefail; $2"
}

# The disk stops first, and loses all that ext4 has not yet committed. With -f, it has only just committed.
cut_the_power() { # cut_the_power NAME [-f]
  local root=$BOXES/$1 nspawn group
  nspawn=$(cat "$root.pid")
  xfs_io -x -c "shutdown ${2:-}" "$root"
  ip -n "$NETWORK" link set dev "to-$1" down # or the kernel would close its connections politely
  kill -KILL "$(init_of "$1")" || true
  REST=0.1 eventually "! ps -o stat= -p $nspawn | grep -v Z"
  REST=0.1 eventually "umount $root"
  REST=0.1 eventually "! losetup --associated $root.img | grep ." # until then the kernel still has the stopped disk
  for group in $(groups_of "$1"); do find "$group" -depth -type d -delete; done
}

peek() { # peek NAME: mount the disk of a box that is off, and print how the package stands with dpkg
  local root=$BOXES/$1
  mount -o loop "$root.img" "$root"
  dpkg-query --admindir="$root/var/lib/dpkg" -W -f '${db:Status-Status}' banwu
}

rebuild() { # rebuild TREE VERSION DEB: an unpacked package, under another version
  sed -i "s/^Version: .*/Version: $2/" "$1/DEBIAN/control"
  dpkg-deb -Zzstd -z1 --build "$1" "$3" >/dev/null
}
