# What the scripts share. Source it; it changes no folder and sets no option.

die() {
  echo "error: $*" >&2
  exit 1
}

step() { printf '\n== %s (%d s in)\n' "$1" "$SECONDS"; }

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
  # Scripts run side by side, and apt fails if it finds another at work.
  local apt=("${as_root[@]}" flock --close /var/lib/apt env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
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

# Puts the programs pinned in packaging/tools/$1.txt, or in the file $2, on the PATH. Run it in the
# checkout's top folder.
python_tools() {
  local wanted=${2:-packaging/tools/$1.txt} folder=$PWD/target/python-$1
  if ! cmp -s "$wanted" "$folder/installed.txt"; then
    python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
    python3 -m venv "$folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check --requirement "$wanted" >&2
    cp "$wanted" "$folder/installed.txt"
  fi
  PATH=$folder/bin:$PATH
}

# Installs the packages locked in the folder $1 into the folder $2, and runs none of their scripts.
npm_tools() {
  have npm || apt_install nodejs npm
  cmp -s "$1/package-lock.json" "$2/installed.json" && return 0
  mkdir -p "$2"
  cp "$1"/package*.json "$2"
  npm ci --prefix "$2" --ignore-scripts --no-audit --no-fund --loglevel=error
  cp "$1/package-lock.json" "$2/installed.json"
}

# Runs the named commands at the same time, then prints the output of each. It fails if one of them did.
side_by_side() {
  local logs index commands=("$@") jobs=() status=0
  logs=$(mktemp -d)
  for index in "${!commands[@]}"; do
    # A background command would ignore Ctrl-C.
    (trap - INT && "${commands[index]}") >"$logs/$index" 2>&1 </dev/null &
    jobs+=($!)
  done
  for index in "${!commands[@]}"; do
    wait "${jobs[index]}" || status=$?
    cat "$logs/$index"
  done
  rm -r "$logs"
  return "$status"
}

# Prints the path of the test program $1, which it builds first.
test_program() {
  cargo test --locked --test "$1" --no-run --message-format json-render-diagnostics |
    sed -n 's/.*"executable":"\([^"]*\/deps\/'"$1"'-[^"]*\)".*/\1/p'
}

# Runs a command in namespaces that have only loopback and a /tmp of their own. The pid namespace ends
# whatever the command leaves. A checkout under /tmp is mounted back in.
isolated() {
  local as_root=()
  have ip || apt_install iproute2
  ((EUID == 0)) || as_root=(--map-root-user)
  # shellcheck disable=SC2016
  unshare "${as_root[@]}" --net --mount --pid --fork --kill-child --mount-proc bash -ec '
    ip link set lo up
    mount -t tmpfs tmpfs /tmp
    case $PWD in /tmp/*) mkdir -p "$PWD" && mount --no-canonicalize --bind . "$PWD" ;; esac
    "$@"
    exit' - "$@"
}
