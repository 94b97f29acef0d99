# What the scripts share. Source it; it changes no folder and sets no option.

die() {
  echo "error: $*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null 2>&1; }

# Installs those of these Debian packages that are missing. Anyone but root is asked first.
apt_install() {
  local package answer missing=() as_root=()
  have apt-get || die "please install: $* (these are Debian's names)"
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    read -r -p "Install ${missing[*]} with sudo apt-get? [y/N] " answer || true
    [[ $answer == [yY]* ]] || die "please install: ${missing[*]}"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

need_rust() {
  have cargo || die "please install Rust 1.95 or later: https://rustup.rs"
  have cc || apt_install build-essential
}

# Makes sure that there is a browser of the Chromium family.
need_browser() {
  local name
  [[ -n ${BRIDGE_CHROME_PATH:-} ]] && return 0
  for name in chromium chromium-browser google-chrome google-chrome-stable microsoft-edge brave-browser vivaldi; do
    have "$name" && return 0
  done
  for name in Chromium 'Google Chrome' 'Microsoft Edge' 'Brave Browser' Vivaldi; do
    [[ -d /Applications/$name.app ]] && return 0
  done
  apt_install chromium fonts-liberation
}
