"""Private files and folders on Windows, where an access list does what a mode does elsewhere."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ctypes import byref, c_void_p, wintypes
from pathlib import Path

assert sys.platform == "win32"
import msvcrt  # noqa: E402 (type checkers on other systems must stop above)

# Nothing is inherited from the folder. Like root, the system and administrators get in anyway.
_ALWAYS_LET_IN = ("SY", "BA")
_PASSED_ON = "OICI"  # from a folder to whatever is put in it
_MOST_NAME = 256
_MOST_DESCRIPTOR_BYTES = 70_000
_ACCESS_LIST = 4  # DACL_SECURITY_INFORMATION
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


def create_file(path: Path, group: str | None) -> int:
    """The descriptor of a new file. It is private from its first moment, so none can slip in."""
    with _attributes(group, "") as attributes:
        handle = _kernel.CreateFileW(
            str(path), _GENERIC_WRITE, 0, byref(attributes), _CREATE_NEW, _NORMAL_FILE, None
        )
        _check(handle != _NO_HANDLE)
    return msvcrt.open_osfhandle(handle, os.O_WRONLY | os.O_NOINHERIT)


def create_folder(path: Path, group: str | None) -> None:
    with _attributes(group, _PASSED_ON) as attributes:
        _check(_kernel.CreateDirectoryW(str(path), byref(attributes)))


def copy_access_list(model: Path, path: Path) -> None:
    descriptor, needed = ctypes.create_string_buffer(_MOST_DESCRIPTOR_BYTES), wintypes.DWORD()
    size = len(descriptor)
    _check(_security.GetFileSecurityW(str(model), _ACCESS_LIST, descriptor, size, byref(needed)))
    _check(_security.SetFileSecurityW(str(path), _ACCESS_LIST, descriptor))


def account_id(name: str) -> str | None:
    """The security id of a group or a user, or None if there is none of that name."""
    found, domain = (c_void_p * 32)(), ctypes.create_unicode_buffer(_MOST_NAME)
    size, length = wintypes.DWORD(ctypes.sizeof(found)), wintypes.DWORD(_MOST_NAME)
    is_known = _security.LookupAccountNameW(
        None, name, found, byref(size), domain, byref(length), byref(wintypes.DWORD())
    )
    return _id_as_text(ctypes.addressof(found)) if is_known else None


@contextmanager
def _attributes(group: str | None, inheritance: str) -> Iterator[_Attributes]:
    let_in = filter(None, (_user_id(), group, *_ALWAYS_LET_IN))
    access = "D:P" + "".join(f"(A;{inheritance};FA;;;{account})" for account in let_in)
    descriptor = c_void_p()
    parse = _security.ConvertStringSecurityDescriptorToSecurityDescriptorW
    _check(parse(access, _SDDL_REVISION, byref(descriptor), None))
    try:
        yield _Attributes(ctypes.sizeof(_Attributes), descriptor, False)
    finally:
        _kernel.LocalFree(descriptor)


def _user_id() -> str | None:
    """The user, not the file's owner: that is a group when an administrator makes the file."""
    token, size = wintypes.HANDLE(), wintypes.DWORD()
    user = (c_void_p * 32)()  # a pointer to the id, and room for the id itself
    with ExitStack() as held:
        _check(_security.OpenProcessToken(_THIS_PROCESS, _TOKEN_QUERY, byref(token)))
        held.callback(_kernel.CloseHandle, token)
        _check(
            _security.GetTokenInformation(
                token, _TOKEN_USER, user, ctypes.sizeof(user), byref(size)
            )
        )
        return _id_as_text(user[0])


def _id_as_text(address: int | None) -> str | None:
    text = wintypes.LPWSTR()
    _check(_security.ConvertSidToStringSidW(c_void_p(address), byref(text)))
    try:
        return text.value
    finally:
        _kernel.LocalFree(text)


def _check(succeeded: object) -> None:
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())
