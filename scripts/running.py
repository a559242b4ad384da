"""What the scripts that run collsim share."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NoReturn


def give_up(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)


def find_collsim() -> str:
    build = Path(os.environ.get("COLLSIM_BUILD", Path(__file__).resolve().parent.parent / "build"))
    return (shutil.which(f"{build}/src/cli/collsim") or shutil.which("collsim")
            or give_up("collsim is neither built nor on the PATH"))


def collsim(*words: object) -> str:
    done = subprocess.run([find_collsim(), *map(str, words)], capture_output=True, text=True)
    return done.stdout if done.returncode == 0 else give_up(done.stderr.strip())
