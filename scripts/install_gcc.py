"""Installs conda-forge's GCC for a system whose own is too old, such as Debian 12. See setup.sh.

Writes TOOLS_DIRECTORY/bin/g++, which compiles and links against the system's libraries.
"""

import argparse
import asyncio
import shlex
import subprocess
from pathlib import Path

from rattler import Subdir, VirtualPackage, install, solve

GCC_VERSION = 16


async def install_packages(prefix: Path) -> None:
    specs = [f"gxx_impl_{Subdir.current()}={GCC_VERSION}"]
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)


def write_wrapper(prefix: Path, wrapper_path: Path) -> None:
    (compiler,) = prefix.glob("bin/*-conda-linux-gnu-g++")
    multiarch = subprocess.check_output(["/usr/bin/g++", "-print-multiarch"], text=True).strip()
    command = [
        str(compiler),
        "--sysroot=/",
        f"-idirafter/usr/include/{multiarch}",
        f"-B/usr/lib/{multiarch}",
    ]
    wrapper_path.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    wrapper_path.chmod(0o755)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools_directory", type=Path)
    tools_directory = parser.parse_args().tools_directory.resolve()
    prefix = tools_directory / "gcc"
    asyncio.run(install_packages(prefix))
    # conda-forge's specs file adds an RPATH to `prefix`, which an installed clbench must not have.
    for specs_path in prefix.glob("lib/gcc/*/*/specs"):
        specs_path.unlink()
    write_wrapper(prefix, tools_directory / "bin/g++")


if __name__ == "__main__":
    main()
