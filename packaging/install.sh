#!/bin/sh
# Installs or upgrades Holdco from a release. It needs no root, and writes one file.
set -eu

# A published copy of this script has the URL of its own release here.
own_release=

usage() {
  cat <<EOF
Usage: install.sh [--to FOLDER] [SOURCE]

  SOURCE       The URL that a release's files are under, or an archive with its .sha256 file beside it.
  --to FOLDER  Where holdco goes. The default is ~/.local/bin.
EOF
}

fail() {
  echo "install.sh: $1" >&2
  exit 1
}

read_arguments() {
  source='' folder=''
  while [ $# -gt 0 ]; do
    case $1 in
      -h | --help) usage && exit ;;
      --to) [ -n "${2-}" ] || fail "--to needs a folder."; folder=$2; shift ;;
      -*) fail "There is no option $1. See --help." ;;
      *) [ -z "$source" ] || fail "Name only one source. See --help."; source=$1 ;;
    esac
    shift
  done
  source=${source:-$own_release}
  [ -n "$source" ] || fail "Name a release's URL or an archive. See --help."
  folder=${folder:-${HOME:?is not set, so use --to}/.local/bin}
  case $folder in /*) ;; *) folder=$PWD/$folder ;; esac
}

download() {
  command -v curl >/dev/null || fail "Install curl, or download the archive and its .sha256 file and name the archive."
  curl --fail --silent --show-error --location --proto-redir =https --retry 3 --output "$2" "$1" ||
    fail "Cannot download $1. Releases are for Linux and macOS, on x86-64 and ARM64."
}

# Leaves `archive` and `checksum` in the scratch folder.
fetch() {
  case $source in
    *://*)
      url=${source%/}/holdco-$(uname -s)-$(uname -m).tar.gz
      download "$url" "$scratch/archive"
      download "$url.sha256" "$scratch/checksum"
      ;;
    *)
      [ -f "$source" ] || fail "There is no file $source."
      [ -f "$source.sha256" ] || fail "The archive's checksum must lie beside it, as $source.sha256."
      cp -- "$source" "$scratch/archive"
      cp -- "$source.sha256" "$scratch/checksum"
      ;;
  esac
}

verify() {
  if command -v sha256sum >/dev/null; then
    found=$(sha256sum <"$scratch/archive")
  elif command -v shasum >/dev/null; then
    found=$(shasum -a 256 <"$scratch/archive")
  else
    fail "Install sha256sum or shasum, to verify the archive."
  fi
  expected=$(cat "$scratch/checksum")
  [ "${found%% *}" = "${expected%% *}" ] || fail "The archive does not match its checksum. Download both again."
}

main() {
  read_arguments "$@"
  # The new file is made beside the old one, so that one rename replaces it.
  scratch=$(mkdir -p "$folder" && mktemp -d "$folder/.holdco.XXXXXX") ||
    fail "Cannot write to $folder. Name another folder with --to."
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 1' HUP INT TERM
  [ ! -d "$folder/holdco" ] || fail "$folder/holdco is a folder. Move it, or name another folder with --to."

  fetch
  verify
  tar -xzOf - holdco/holdco <"$scratch/archive" >"$scratch/holdco" || fail "Cannot unpack holdco from the archive."
  chmod 755 "$scratch/holdco"
  version=$("$scratch/holdco" --version) ||
    fail "This build does not run on $(uname -sm). On Linux it needs glibc 2.34 or later. Build from source instead."
  mv -f "$scratch/holdco" "$folder/holdco"

  echo "Installed $version as $folder/holdco. If a server is running, restart it now."
  case :$PATH: in
    *:"$folder":*) echo "To look around, run: holdco demo" ;;
    *) echo "Add $folder to your PATH, and then look around with: holdco demo" ;;
  esac
}

# Last, so that a download that was cut short runs nothing.
main "$@"
