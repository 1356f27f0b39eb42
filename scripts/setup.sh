# shellcheck shell=bash
# Sourced by the other scripts: the Debian and Ubuntu packages that each part of the project needs, and the means to
# install them and to build. It writes only to standard error, and leaves standard input unread.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/cuda.sh
source "$root/scripts/cuda.sh"

declare -A packages=(
  [engine]="g++ cmake ninja-build pkg-config libcli11-dev libfmt-dev nlohmann-json3-dev zlib1g-dev libzstd-dev
            libhwy-dev libtbb-dev libgmp-dev libpng-dev libgif-dev libzip-dev libmd-dev libglm-dev
            libboost-dev"
  [viewer]="libglfw3-dev python3-glad libimgui-dev libstb-dev libgl-dev libegl-dev libopengl-dev libx11-dev
            libwayland-dev libfontconfig-dev fonts-inter fonts-font-awesome libgl1-mesa-dri libglx-mesa0 libegl-mesa0"
  [mpi]="libopenmpi-dev openmpi-bin"
  [tests]="libgtest-dev libgmock-dev libbenchmark-dev libboost-context-dev golly xvfb xauth xdotool xclip openbox
           fonts-droid-fallback python3-pip ffmpeg procps"
  [python]="python3-venv python3-dev patchelf"
  [sanitizers]="clang-19 libclang-rt-19-dev llvm-19"
  [pip]="python3-pip"
  [package]="dpkg-dev file"
  [lint]="clang-format-19 clang-tidy-22 libclang-rt-22-dev shellcheck git"
)
if [[ $(uname -m) == x86_64 ]]; then
  packages[engine]+=" libxbyak-dev"
  packages[lint]+=" g++-aarch64-linux-gnu"
fi
packages[lint]+=" node-typescript eslint"
# Ubuntu has Chromium only as a snap, so the tests of the browser's page are skipped there.
if grep -qsx ID=debian /etc/os-release; then
  packages[tests]+=" chromium chromium-driver"
fi

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "error: $*"
  exit 1
}

# within_cpu_quota CORES [PREFIX] prints CORES, or fewer if a cgroup allows less CPU time. nproc knows nothing of that,
# and a compiler for each core of a container's host can exhaust its memory. PREFIX goes before /proc and /sys.
within_cpu_quota() {
  local cores=$1 prefix=${2:-} controllers group folder quota period
  while IFS=: read -r _ controllers group; do
    [[ -z $controllers || ,$controllers, == *,cpu,* ]] || continue
    while :; do
      folder=$prefix/sys/fs/cgroup${controllers:+/cpu}$group
      read -r quota period < <(cat "$folder"/cpu.{max,cfs_quota_us,cfs_period_us} 2>/dev/null | paste -s)
      if [[ $quota =~ ^[1-9] && $period =~ ^[1-9] ]] && ((quota < cores * period)); then
        cores=$(((quota + period - 1) / period))
      fi
      [[ $group == */* ]] || break
      group=${group%/*}
    done
  done < <(cat "$prefix/proc/self/cgroup" 2>/dev/null)
  echo "$cores"
}

cores=$(within_cpu_quota "$(nproc)")

# missing_packages PART...
missing_packages() {
  local part package installed
  installed=$'\n'$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' 2>/dev/null || true)$'\n'
  for part; do
    for package in ${packages[$part]}; do
      # pkgconf has taken the place of pkg-config, and some systems hold only the new name.
      [[ $package == pkg-config ]] && command -v pkg-config >/dev/null && continue
      [[ $installed == *$'\n'"installed $package"$'\n'* ]] || printf '%s\n' "$package"
    done
  done
}

# install_packages PART...
install_packages() {
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  if ! command -v apt-get >/dev/null; then
    [[ -f $root/build/build.ninja ]] || say "There is no apt-get here. The build needs the equivalents of: ${missing[*]}"
    return 0
  fi
  if ((EUID != 0)); then
    command -v sudo >/dev/null ||
      fail "packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing with apt-get: ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  # One broken source fails the update, but need not hold any of these packages.
  "${apt[@]}" update </dev/null >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >&2 ||
    fail "could not install them. warplife needs Debian 12, Ubuntu 24.04 or later; see docs/install.md."
}

venv=$root/.venv

venv_is_current() {
  [[ -x $venv/bin/python && -f $venv/requirements.txt && $(<"$venv/requirements.txt") == "$(<"$root/scripts/requirements.txt")" ]]
}

# install_python_tools makes .venv, which holds what builds, tests and lints the Python module.
install_python_tools() {
  install_packages python
  venv_is_current && return
  say "Installing with pip into $venv: what scripts/requirements.txt lists"
  python3 -m venv --clear "$venv" >&2 || fail "python3 could not make a virtual environment"
  PIP_USER=0 "$venv/bin/python" -m pip install --quiet --no-compile --disable-pip-version-check \
    --requirement "$root/scripts/requirements.txt" </dev/null >&2 || fail "pip could not install them"
  cp "$root/scripts/requirements.txt" "$venv"
}

# configure PRESET [OPTION...] runs CMake, unless it has with these options. CMAKE_ARGS may hold more of them.
configure() {
  local preset=$1 folder=$root/build-$1 more
  [[ $preset != release ]] || folder=$root/build
  read -ra more <<<"${CMAKE_ARGS:-}"
  set -- "${@:2}" "${more[@]}"
  local stamp=$folder/configured-with state
  # -U clears a variable once, so it is no part of the state.
  state="$(printf '%s\n' "$@" | sed '/^-U/d') $(cksum <"$root/CMakePresets.json") $(command -v nvcc || true)"
  [[ -f $folder/build.ninja && $(cat "$stamp" 2>/dev/null) == "$state" ]] && return
  cmake -S "$root" --preset "$preset" "$@" </dev/null >&2 && printf '%s\n' "$state" >"$stamp"
}

# configure_release PART... installs what those parts need, and configures build/ with every part whose packages are
# there. The part `package` insists on the CUDA back end, for every GPU.
configure_release() {
  install_packages engine "$@"
  local part state options=()
  for part in viewer mpi tests; do
    state=OFF
    [[ " $* " == *" $part "* || -z $(missing_packages "$part") ]] && state=ON
    options+=("-DWARPLIFE_${part^^}=$state")
  done
  [[ " $* " != *" python "* ]] || install_python_tools
  if venv_is_current; then
    options+=(-DWARPLIFE_PYTHON=ON "-DPython_EXECUTABLE=$venv/bin/python")
  else
    options+=(-DWARPLIFE_PYTHON=OFF)
  fi
  local cuda_required=no
  if [[ " $* " == *" package "* ]] && ! cuda_is_turned_off; then
    cuda_required=yes
    options+=(-DCMAKE_CUDA_ARCHITECTURES=OFF)
  fi
  add_cuda_options "$cuda_required"
  configure release "${options[@]}" || return
  [[ $cuda_required == no || $(cached WARPLIFE_CUDA_FOUND) == ON ]] ||
    fail "there is no working CUDA toolkit, so the packages would have no CUDA back end. To make them all the same, run:
  CMAKE_ARGS=-DWARPLIFE_CUDA=OFF scripts/package"
}

# build FOLDER [TARGET...]
build() { (cd "$root/$1" && ninja -j "$cores" "${@:2}" </dev/null >&2); }

# run_tests FOLDER [ARGUMENT...]
run_tests() {
  # What tests find out about GPUs, emulated ones too, stays out of the user's cache.
  XDG_CACHE_HOME=$root/$1/test-cache ctest --test-dir "$root/$1" --parallel "$cores" --output-on-failure \
    --no-tests=error "${@:2}"
}
