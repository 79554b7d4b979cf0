"""Who is logged in to this machine."""

import os
import sys
from functools import cache


@cache
def machine_login() -> str:
    """From the operating system, since anyone can set the variables that name a default user."""
    if sys.platform == "win32":
        return os.getlogin()
    import pwd

    try:
        return pwd.getpwuid(os.geteuid()).pw_name.encode(errors="replace").decode()
    except KeyError:  # a container's user may have no name
        return f"uid {os.geteuid()}"
