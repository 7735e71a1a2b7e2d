# shellcheck shell=bash disable=SC2154
# Downloads the archives of pins.sh, and accepts none without its checksum.

archive_file() { # ARCHIVE
  echo "${1}_${archive_version[$1]}.orig.tar.gz"
}

has_checksum() { # ARCHIVE FILE
  [[ -f $2 ]] && sha256sum --check --status <<<"${archive_sha256[$1]}  $2"
}

# Asks the machine's own Debian mirror. apt keeps its state in FOLDER, so that this needs no
# privileges and leaves the system's settings alone.
fetch_from_debian() { # ARCHIVE FOLDER
  local mirror
  # shellcheck disable=SC2016  # $(REPO_URI) is apt's notation
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$') ||
    return 1
  mkdir -p "$2/lists/partial" "$2/cache/archives/partial"
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
    "$mirror $debian_suite main" >"$2/sources.list"
  local apt=(apt-get -q "-oDir::Etc::SourceList=$2/sources.list" -oDir::Etc::SourceParts=/dev/null
    "-oDir::State::Lists=$2/lists" "-oDir::Cache=$2/cache")
  (cd "$2" && "${apt[@]}" update && "${apt[@]}" source --download-only "$1/$debian_suite")
}

# Leaves the archive in FOLDER: from upstream or, where that cannot be reached, from Debian.
fetch() { # ARCHIVE FOLDER
  local file partial=$2/partial-$1
  file=$(archive_file "$1")
  has_checksum "$1" "$2/$file" && return

  rm -rf "$partial"
  mkdir -p "$partial"
  curl --fail --location --silent --show-error --connect-timeout 20 --speed-limit 1000 \
    --speed-time 60 --output "$partial/$file" "${archive_url[$1]}" ||
    fetch_from_debian "$1" "$partial" || true
  if [[ ! -f $partial/$file ]]; then
    echo "error: cannot download ${archive_url[$1]}; fetch it elsewhere and save it as $2/$file"
    return 1
  elif ! has_checksum "$1" "$partial/$file"; then
    echo "error: $partial/$file does not have the SHA-256 sum ${archive_sha256[$1]}"
    return 1
  fi
  mv "$partial/$file" "$2/$file"
  rm -rf "$partial"
}
