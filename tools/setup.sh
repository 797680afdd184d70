# shellcheck shell=bash
# Installs what ./dev lacks. Tools go in a cache outside the checkout, which every clone shares.

CACHE="${SPVSCOPE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/spvscope}"
RUST=1.100
NODE=26
TRUNK=0.22.1
MIN_TRUNK=0.21.14

has() { command -v "$1" >/dev/null; }

die() {
  echo "dev: $*" >&2
  exit 1
}

conda_program() { command -v micromamba || command -v mamba || command -v conda; }

# from_conda NAME PACKAGE...: puts an environment with these packages on the PATH.
from_conda() {
  local prefix="$CACHE/$1" conda
  shift
  if [[ ! -e $prefix/.complete ]]; then
    conda=$(conda_program) || return 1
    echo "dev: installing $* from conda-forge" >&2
    rm -rf "$prefix"
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 || return 1
    touch "$prefix/.complete"
  fi
  PATH="$prefix/bin:$PATH"
}

# from_cargo CRATE VERSION PROGRAM: builds it lightly optimized, which takes a fraction of the time.
from_cargo() {
  local root="$CACHE/$3-$2"
  [[ -x $root/bin/$3 ]] ||
    CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=false \
      cargo install --locked --root "$root" --version "$2" --bin "$3" "$1"
  PATH="$root/bin:$PATH"
}

# from_system DEBIAN_PACKAGES HOMEBREW_PACKAGE
from_system() {
  local as_root=() packages
  read -ra packages <<<"$1"
  if has apt-get; then
    [[ $EUID == 0 ]] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq &&
      "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "${packages[@]}" >/dev/null
  else
    has brew && brew install "$2"
  fi
}

# is_at_least VERSION LEAST
is_at_least() { printf '%s\n' "$2" "$1" | sort --version-sort --check=quiet; }

has_rust() { has rustc && is_at_least "$(rustc --version | cut -d ' ' -f 2)" $RUST; }

need_rust() {
  has rustup || die "Rust $RUST or later is needed, through rustup. Install it from https://rustup.rs, and try again."
  if ! has_rust; then
    export RUSTUP_TOOLCHAIN=$RUST
    rustup toolchain install $RUST --no-self-update --profile minimal
  fi
  rustup --quiet component add clippy rustfmt rust-std-wasm32-unknown-unknown
}

has_trunk() { has trunk && is_at_least "$(trunk --version | cut -d ' ' -f 2)" $MIN_TRUNK; }

need_trunk() {
  need_rust
  cargo fetch --locked
  has_trunk || { from_conda trunk "trunk>=$MIN_TRUNK" && has_trunk; } || from_cargo trunk $TRUNK trunk
  # The CLI's version must equal the library's, which no registry has prebuilt.
  local version
  version=$(cargo pkgid wasm-bindgen | sed 's/.*@//')
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $version" ]] || from_cargo wasm-bindgen-cli "$version" wasm-bindgen
  # Trunk would download its own wasm-bindgen and wasm-opt.
  export TRUNK_OFFLINE=true
  export TRUNK_SKIP_VERSION_CHECK=true
  # Messages of panics name source files, and the site should not name this machine's directories.
  export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}/registry/src=crates"
  need_node
}

has_node() { has npm && is_at_least "$(node --print process.versions.node)" $NODE; }

need_node() {
  has_node || from_conda "node-$NODE" "nodejs>=$NODE" || from_system "nodejs npm" node || true
  has_node || die "Node.js $NODE or later is needed."
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
}

# need_program PROGRAM [PACKAGE]
need_program() {
  has "$1" || from_conda "${2:-$1}" "${2:-$1}" || from_system "${2:-$1}" "${2:-$1}" || die "$1 is needed."
}

# Sets CHROMIUM, or leaves it empty for Playwright's own build.
need_chromium() {
  local name
  if [[ -z ${CHROMIUM:-} ]] && ! has chromium && ! has google-chrome && has apt-get && [[ $EUID == 0 ]]; then
    from_system "chromium fonts-dejavu-core" chromium || true
  fi
  for name in chromium google-chrome; do
    CHROMIUM=${CHROMIUM:-$(command -v "$name" || true)}
  done
  export CHROMIUM
  [[ -n $CHROMIUM ]] || npx playwright install chromium
}

# Playwright misses the downloads of Firefox 153, which is Debian's, so conda-forge comes first.
need_firefox() {
  [[ -n ${FIREFOX:-} ]] || from_conda firefox 'firefox>=157' || true
  FIREFOX=${FIREFOX:-$(command -v firefox)} || die "Firefox 157 or later is needed. Install it, or name it in FIREFOX."
  export FIREFOX
}

need_khronos_tools() {
  from_conda khronos spirv-tools=2026.4 glslang=16.6.0 || { has spirv-dis && has glslang; } ||
    die "spirv-dis and glslang are needed. Install micromamba or the Vulkan SDK."
}
