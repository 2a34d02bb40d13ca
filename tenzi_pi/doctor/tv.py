"""Checks that there is a television, and that the box can draw and sound on it."""

import errno
import os
from collections.abc import Iterator

from tenzi_pi.doctor.checks import Check, Pi, check_access
from tenzi_pi.outputs.tv.visible import FOLDER, visible_size


def check_tv(pi: Pi) -> Iterator[Check]:
    node, folder = pi.root / "dev/fb0", pi.root / FOLDER
    if not node.exists():
        fix = "plug it in and switch it on; config.txt must keep its line dtoverlay=vc4-kms-v3d"
        yield Check("FAIL", "Television: there is none, since there is no /dev/fb0", fix)
        return
    width, height = map(int, (folder / "virtual_size").read_text().split(","))
    size = "×".join(map(str, visible_size(width, height, pi.root)))
    if (bits := int((folder / "bits_per_pixel").read_text())) < 16:
        fix = "remove the colour depth from video= in /boot/firmware/cmdline.txt, and reboot"
        yield Check("FAIL", f"Television: {bits} bits a pixel are too few", fix)
    else:
        yield Check("ok", f"Television: {size}, at {bits} bits a pixel")
    yield check_access("Television", node, os.R_OK | os.W_OK, "video")
    if (pi.root / "run/systemd/units/invocation:lightdm.service").is_symlink():
        fix = "run `sudo systemctl set-default multi-user.target`, and reboot"
        yield Check("FAIL", "Television: the desktop has the screen", fix)
    yield _check_sound(pi)


def _check_sound(pi: Pi) -> Check:
    """Open the sound device as the box would. A silent television is no failure: it still plays."""
    from tenzi_pi.outputs.tv.hdmi import NO_SOUND_IN_SCREEN, open_port  # needs Linux

    try:
        port = open_port(pi.root)
    except OSError as error:
        if error.errno == errno.EBUSY:
            return Check("ok", "Television: its sound is in use, as it is while the box is awake")
        fixes: dict[int | None, str] = {
            errno.ENOLINK: "plug it in and switch it on",
            errno.ENODEV: "in config.txt, take noaudio or audio=off from dtoverlay=vc4-kms-v3d",
            errno.EACCES: "run `sudo usermod -aG audio $USER` and log in again",
            NO_SOUND_IN_SCREEN: "use a screen with speakers and no DVI adapter, or fit the piezo",
        }
        fix = fixes.get(error.errno, "reboot, or fit the piezo")
        return Check("note", f"Television: no sound ({error.strerror})", fix)
    port.close()
    return Check("ok", f"Television: {port.name} takes sound")
