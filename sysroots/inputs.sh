# shellcheck shell=bash
# Fetches the inputs of inputs.lock through the machine's own package managers,
# and records which ones went into a sysroot.

lock_file=$(dirname "${BASH_SOURCE[0]}")/inputs.lock

# input NAME PATH...
# Prints a folder with these paths of a locked input; `.` is all of it.
input() {
  local name=$1 kind package hash archive
  shift
  read -r _ kind package hash < <(awk -v name="$name" '$1 == name' "$lock_file") ||
    fail "$lock_file has no input named $name"
  if [[ $kind == conda ]]; then
    cached "input-$name" fetch_conda "$package" "$hash" "$@"
  else
    archive=$(cached "archive-$name" fetch_source "$package" "$hash")
    cached "input-$name" unpack "$archive/${package##*/}" "$@"
  fi
}

check_hash() {
  [[ $2 == "$3" ]] || fail "$1 has the SHA-256 $2, but inputs.lock asks for $3"
}

# Debian lists no source packages by default, so this derives `deb-src` lines
# from the machine's own sources, in an apt state that needs no root.
fetch_source() {
  local result=$1 package=${2%/*} archive=${2##*/} hash=$3
  mkdir -p lists/partial parts cache
  # shellcheck disable=SC2016 # apt expands these fields.
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Created-By: Packages' 'Origin: Debian' | sort -u >sources.list
  [[ -s sources.list ]] || fail "apt knows no Debian packages; run apt-get update"
  local apt=(apt-get -o Acquire::Retries=3 -o "Dir::State::lists=$PWD/lists"
    -o "Dir::Etc::sourcelist=$PWD/sources.list"
    -o "Dir::Etc::sourceparts=$PWD/parts" -o "Dir::Cache=$PWD/cache")
  "${apt[@]}" update
  "${apt[@]}" source --download-only --only-source "$package"
  [[ -f $archive ]] || fail "Debian's $package no longer holds $archive"
  check_hash "$archive" "$(sha256sum <"$archive" | cut -c-64)" "$hash"
  mv "$archive" "$result"
}

unpack() {
  local result=$1 archive=$2 members=()
  shift 2
  [[ $1 == . ]] || members=(--wildcards --no-wildcards-match-slash "${@/#/*/}")
  tar -xf "$archive" -C "$result" --no-same-owner --strip-components=1 "${members[@]}"
}

# micromamba checks a download against the hash that it then records.
fetch_conda() {
  local result=$1 package=$2 hash=$3
  shift 3
  command -v micromamba || fail "$package is from conda-forge, which needs micromamba"
  micromamba create --yes --root-prefix "$PWD/root" --prefix "$PWD/prefix" \
    --channel conda-forge --no-deps "$package"
  check_hash "$package" \
    "$(jq -r .sha256 "prefix/conda-meta/${package//=/-}.json")" "$hash"
  local unpacked
  unpacked=$(jq -r .extracted_package_dir "prefix/conda-meta/${package//=/-}.json")
  (cd "$unpacked" && cp -a --parents "$@" "$result")
}

# note_input NOTICES NAME LICENCE...
# Records a locked input's version and licence files in a sysroot's notices.
note_input() {
  local notices=$1 name=$2
  shift 2
  awk -v name="$name" '$1 == name { print $3, "sha256:" $4 }' "$lock_file" \
    >>"$notices/inputs.txt"
  mkdir -p "$notices/$name"
  cp -RL "$@" "$notices/$name"
}

# note_package NOTICES PACKAGE
# The same for an installed Debian package, which security updates may change.
note_package() {
  local notices=$1 package=$2
  dpkg-query --show --showformat='${Package}=${Version} Debian\n' "$package" \
    >>"$notices/inputs.txt"
  install -D -m 644 "/usr/share/doc/$package/copyright" "$notices/$package/copyright"
}
