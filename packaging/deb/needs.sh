# Shared by the scripts in this folder.

fail() {
  echo "Error: $*" >&2
  exit 1
}

needs() { # needs DEBIAN-PACKAGE...: installs those that are missing
  local package missing=() as_root
  for package; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  echo "Installing ${missing[*]}" >&2
  $as_root apt-get update -qq >&2
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}
