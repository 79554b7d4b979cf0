"""Private files on Windows, where an access list does what mode 0600 does elsewhere."""

import ctypes
import os
import sys
from contextlib import ExitStack
from ctypes import byref, c_void_p, wintypes
from pathlib import Path

assert sys.platform == "win32"
import msvcrt  # noqa: E402 (type checkers on other systems must stop above)

# Nothing is inherited from the folder. Like root, the system and administrators get in anyway.
_ACCESS_LIST = "D:P(A;;FA;;;{user})(A;;FA;;;SY)(A;;FA;;;BA)"
_SDDL_REVISION = 1
_THIS_PROCESS = c_void_p(-1)
_NO_HANDLE = c_void_p(-1).value
_TOKEN_QUERY = 0x8
_TOKEN_USER = 1
_GENERIC_WRITE = 0x40000000
_CREATE_NEW = 1
_NORMAL_FILE = 0x80

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_security = ctypes.WinDLL("advapi32", use_last_error=True)
_kernel.CreateFileW.restype = wintypes.HANDLE


class _Attributes(ctypes.Structure):
    _fields_ = (("size", wintypes.DWORD), ("descriptor", c_void_p), ("inherited", wintypes.BOOL))


def create_private(path: Path) -> int:
    """The descriptor of a new file. It is private from its first moment, so none can slip in."""
    descriptor = c_void_p()
    access = _ACCESS_LIST.format(user=_user_id())
    parse = _security.ConvertStringSecurityDescriptorToSecurityDescriptorW
    _check(parse(access, _SDDL_REVISION, byref(descriptor), None))
    try:
        attributes = byref(_Attributes(ctypes.sizeof(_Attributes), descriptor, False))
        handle = _kernel.CreateFileW(
            str(path), _GENERIC_WRITE, 0, attributes, _CREATE_NEW, _NORMAL_FILE, None
        )
        _check(handle != _NO_HANDLE)
    finally:
        _kernel.LocalFree(descriptor)
    return msvcrt.open_osfhandle(handle, os.O_WRONLY | os.O_NOINHERIT)


def _user_id() -> str | None:
    """The user, not the file's owner: that is a group when an administrator makes the file."""
    token, text, size = wintypes.HANDLE(), wintypes.LPWSTR(), wintypes.DWORD()
    user = (c_void_p * 32)()  # a pointer to the id, and room for the id itself
    with ExitStack() as held:
        _check(_security.OpenProcessToken(_THIS_PROCESS, _TOKEN_QUERY, byref(token)))
        held.callback(_kernel.CloseHandle, token)
        _check(
            _security.GetTokenInformation(
                token, _TOKEN_USER, user, ctypes.sizeof(user), byref(size)
            )
        )
        _check(_security.ConvertSidToStringSidW(c_void_p(user[0]), byref(text)))
        held.callback(_kernel.LocalFree, text)
        return text.value


def _check(succeeded: object) -> None:
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())
