# What the parts of the proof share. They run as root, inside the Debian under test or, in outside/, around it.
set -u
cd /root || exit
PYTHON=/usr/lib/banwu/bin/python
CHECK_LOG=/run/check.log
failures=0

recent_log() {
  journalctl --no-pager -o cat -n 15 -u 'banwu*'
}

check() { # check FACT CODE: each command of the code must succeed
  : >"$CHECK_LOG"
  (set -e -o pipefail && eval "$2") >>"$CHECK_LOG" 2>&1
  if [ $? = 0 ]; then
    echo "ok    $1"
  else
    echo "FAIL  $1"
    { tail -n 25 "$CHECK_LOG" && recent_log; } | sed 's/^/    | /'
    failures=$((failures + 1))
  fi
  sed -n 's/^figure: /    = /p' "$CHECK_LOG"
}

finish() {
  [ $failures = 0 ] && echo "All checks passed"
}

not() { # unlike "!", it ends a check
  ! "$@"
}

eventually() { # eventually CODE
  local deadline=$((SECONDS + ${PATIENCE:-90}))
  until eval "$1" >/dev/null 2>&1; do
    [ $SECONDS -lt $deadline ] || { echo "waited in vain for: $1" && return 1; }
    sleep "${REST:-1}"
  done
}

says() { # says PATTERN COMMAND...: whatever its exit status
  local said
  said=$("${@:2}" 2>&1) || true
  echo "$said"
  grep -qE -- "$1" <<<"$said"
}

unit() { # unit PROPERTY [UNIT]
  systemctl show --value -p "$1" "${2:-banwu}"
}

answer() { # answer LINE...
  printf '%s\r\n' "$@" >answers.txt
  banwu setup answers.txt
}

quick() { # quick NAME COMMAND...: the best of 20 runs takes under 0.2 s
  local best=999999 start
  for _ in {1..20}; do
    start=${EPOCHREALTIME/./}
    "${@:2}" >/dev/null
    took=$(((${EPOCHREALTIME/./} - start) / 1000))
    best=$((took < best ? took : best))
  done
  echo "figure: $1 takes $best ms"
  [ $best -lt 200 ]
}

probe() {
  $PYTHON /proof/probe.py "$@"
}

make_pack() { # hq.pub and spring-1.banwupack
  mkdir -p spring
  printf '[move."spring-step"]\nfeet = "@step-touch"\narms = "up/low goal/hip ~"\n' >spring/moves.toml
  banwu moves keygen hq
  banwu moves sign spring --key hq.key --serial 1
}

no_upgrade_is_under_way() {
  [ ! -e /var/lib/banwu/software/request ] &&
    ! unit ActiveState 'banwu-upgrade.service' | grep -qvE 'inactive|failed' &&
    ! unit ActiveState 'banwu-recover.service' | grep -qvE 'inactive|failed' &&
    [ -z "$(systemctl list-jobs --no-legend)" ]
}

all_the_boxs_own() {
  [ -z "$(find /etc/banwu /var/lib/banwu /var/cache/banwu ! -user banwu | tee -a /dev/stderr)" ]
}
