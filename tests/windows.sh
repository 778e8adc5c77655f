#!/usr/bin/env bash
# `make test-windows`: the tests on a real Windows build of Python, under Wine. Arguments go to pytest.
# No test may open a device name such as CON or COM1, since Wine connects those to the machine's own ports.
set -euo pipefail
cd "$(dirname "$0")/.."
for program in wine ld micromamba; do
  command -v "$program" >/dev/null || {
    echo "This needs $program. On Debian, install wine, wine64 and binutils, and get micromamba." >&2
    exit 2
  }
done

home=$PWD/build/windows
python=$home/python
export WINEPREFIX=$home/wine WINEDEBUG=-all LANG=C.UTF-8 WINEPATH="Z:$python/Library/bin"
# No prompts to install Mono or Gecko, no debugger window, and conda's C runtime, which numpy needs.
export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe=;ucrtbase=n,b'

# Wine gives Python usable streams only if they are pipes or the null device.
windows() { wine "$@" </dev/null 2>&1 | cat; }

if [[ ! $home/ready -nt pyproject.toml ]]; then
  rm -rf "$home"
  mkdir -p "$home"
  CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --root-prefix "$home/mamba" --prefix "$python" \
    --platform win-64 --channel conda-forge python=3.11
  rm -rf "${python:?}/lib" # Windows would take it and Lib for one folder.
  .venv/bin/python -m pip install --quiet --disable-pip-version-check uv
  .venv/bin/uv pip install --quiet --python .venv/bin/python --python-platform windows --python-version 3.11 \
    --target "$python/Lib/site-packages" --requirement pyproject.toml --extra dev
  echo "Z:$PWD" >"$python/Lib/site-packages/gboh.pth"
  # Packages written in Rust get their random numbers from a library that Wine 8 lacks. This one forwards the call.
  printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$home/random.def"
  ld -m i386pep --shared --entry 0 "$home/random.def" -o "$python/bcryptprimitives.dll"
  windows winecfg -v win10
  touch "$home/ready"
fi

unset CI # There is no browser or LibreOffice under Wine, so those tests skip.
windows "$python/python.exe" -m pytest -p no:cacheprovider "$@"
