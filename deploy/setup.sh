# The steps that deploy/start and tests/run share. Each does nothing when there is nothing to do.
# shellcheck shell=bash

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
VENV=$ROOT/.venv
PYTHON=/usr/bin/python3

say() { printf '%s\n' "$*" >&2; }
die() { say "Error: $*"; exit 1; }

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        say "  sudo $*"
        sudo "$@"
    else
        die "this step needs root, and sudo is not installed. Run it as root, then start again: $*"
    fi
}

# check_system OS_RELEASE_FILE
check_system() {
    local supported="Debian 12 or later, or Ubuntu 24.04 or later (WSL2 included)"
    local by_hand="To play your own bots here, install Python 3.11 or later, run 'pip install .' in a virtual
environment, and use 'tenguess run --no-sandbox'. On another Linux, 'tenguess doctor' then says what a server needs."
    local release=$1 system id version like name
    system=$(uname -s)
    [ "$system" = Linux ] || die "$system is not supported: the sandbox needs $supported.
$by_hand"
    # shellcheck source=/dev/null
    IFS='|' read -r id version like name < <(
        [ ! -r "$release" ] || . "$release"
        echo "${ID:-}|${VERSION_ID:-}|${ID_LIKE:-}|${PRETTY_NAME:-This Linux}"
    )
    version=${version%%.*}
    case "$id" in
        debian) [ "${version:-12}" -lt 12 ] || return 0 ;;  # Testing and unstable have no number.
        ubuntu) [ "$version" -lt 24 ] || return 0 ;;
        *) case "$like" in *debian* | *ubuntu*) return 0 ;; esac ;;
    esac
    die "$name is not supported by this script, which needs $supported.
$by_hand"
}

is_installed() { [ "$(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | head -n 1)" = installed ]; }

# Reads lines of "PACKAGE why it is needed", and installs the packages that are missing.
install_packages() {
    local package why missing=()
    while read -r package why; do
        if [ -n "$package" ] && ! is_installed "$package"; then
            [ ${#missing[@]} -gt 0 ] || say "Installing from the system's packages:"
            say "  $package: $why"
            missing+=("$package")
        fi
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    # One broken third-party source makes the update fail, though the packages that we need can still be had.
    as_root apt-get update -qq || say "Some package lists could not be updated. Going on with the rest."
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -qq --yes \
        --no-install-recommends "${missing[@]}" >/dev/null || die "apt-get could not install: ${missing[*]}"
}

install_basics() {
    install_packages <<EOF
python3 runs Tenguess
python3-venv keeps its libraries in .venv, apart from the system's
ca-certificates lets pip check where those libraries come from
bubblewrap is the sandbox that bots run in
libseccomp2 filters a bot's system calls
EOF
    "$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || die "$PYTHON is older than Python 3.11."
}

# An activated conda is a shell function, which a script cannot see; its variable names the program.
conda_client() {
    local client
    for client in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
        ! command -v "$client" || return 0
    done
    return 1
}

# Reads the lines of `packages.py conda`, and installs each. The site is of use without them, so no failure is fatal.
install_from_conda() {
    local package language prefix by_hand client
    while IFS=$'\t' read -r package language prefix by_hand; do
        [ -n "$package" ] || continue
        if client=$(conda_client); then
            say "Installing $package from conda-forge in $prefix, for bots written in $language."
            # The sandbox's user has to read it. What an interrupted install left would make the client refuse.
            if (umask 022 && rm -rf "$prefix" && "$client" create --yes --quiet --prefix "$prefix" \
                --override-channels --channel conda-forge "$package" </dev/null >/dev/null); then
                continue
            fi
            rm -rf "$prefix" || true
            say "Going on without $language: $client could not install it. To try again:"
        else
            say "Going on without $language. To add it, install micromamba, mamba or conda, then start again or run:"
        fi
        say "  $by_hand"
    done
}

# needed_from apt|conda CHOICE
needed_from() { (cd "$ROOT" && "$PYTHON" -B -m submissions.languages.packages "$@"); }

# install_languages CHOICE
install_languages() {
    local packages
    packages=$(needed_from apt "$1") || exit 2
    install_packages <<<"$packages"
    packages=$(needed_from conda "$1") || exit 2
    install_from_conda <<<"$packages"
}

# Ubuntu lets only programs that have an AppArmor profile make user namespaces. The argument is the host's root folder.
allow_namespaces() {
    local host=${1:-} unprivileged=()
    local profiles=$host/etc/apparmor.d copy=$host/usr/local/libexec/tenguess/bwrap
    if [ -e "$profiles/tenguess-bwrap" ]; then
        say "Removing $profiles/tenguess-bwrap: it clashes with the profile that Ubuntu has from 25.04."
        as_root apparmor_parser --remove "$profiles/tenguess-bwrap" || true
        as_root rm "$profiles/tenguess-bwrap"
    fi
    [ "$(cat "$host/proc/sys/kernel/apparmor_restrict_unprivileged_userns" 2>/dev/null)" = 1 ] || return 0
    [ "$(id -u)" != 0 ] || unprivileged=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    local probe=(--unshare-user --disable-userns --unshare-net --ro-bind / / true) bwrap=bwrap
    [ ! -e "$copy" ] || bwrap=$copy
    ! "${unprivileged[@]}" "$bwrap" "${probe[@]}" 2>/dev/null || return 0
    install_packages <<<"apparmor loads the profile that the sandbox needs"
    say "Adding $copy and a profile for it: without one, AppArmor keeps bubblewrap from making namespaces."
    as_root install -D "$(command -v bwrap)" "$copy"
    as_root install -m 644 "$ROOT/deploy/apparmor/99tenguess-sandbox" "$host/etc/apt/apt.conf.d"
    as_root install -m 644 "$ROOT/deploy/apparmor/tenguess-sandbox" "$profiles"
    as_root apparmor_parser --replace "$profiles/tenguess-sandbox" || die "AppArmor did not load tenguess-sandbox."
}

# install_tenguess [EXTRA]
install_tenguess() {
    local stamp=$VENV/installed${1:+-$1} wanted
    wanted="$ROOT $("$PYTHON" --version) $(cat "$ROOT/pyproject.toml" "$ROOT/deploy/constraints.txt" | sha256sum)"
    [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
    say "Installing Tenguess and its libraries in $VENV. This takes a minute, once."
    "$PYTHON" -m venv "$VENV" || die "$VENV could not be made."
    "$VENV/bin/python" -m pip install --quiet --disable-pip-version-check --constraint "$ROOT/deploy/constraints.txt" \
        --editable "$ROOT${1:+[$1]}" || die "pip could not install the libraries. Its message is above."
    echo "$wanted" | tee "$VENV/installed" >"$stamp"
}
