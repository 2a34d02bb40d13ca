"""Debian trees that stand in for Raspberry Pi OS Lite, from the mirror that apt already uses."""

import os
from pathlib import Path

from cache import RigError, cached, run

LIKE_A_PI = Path(__file__).with_name("like-a-pi")
# No compiler, since a 64-bit install must not need one.
PACKAGES = "dbus,dosfstools,e2fsprogs,kmod,python3-venv,systemd-sysv,udev"
WIFI = "dnsmasq-base,iproute2,iw,network-manager,wpasupplicant"
# An install from a clone would fetch pip, and no guest has a network. A fresh card has none.
FOR_A_CLONE, FRESH = "python3-pip", "cloud-init,netplan.io"


def debian_tree(release, architecture, fresh=False):
    """A `fresh` tree has cloud-init and NetworkManager switched on, as a new card has."""

    def build(work):
        packages = [PACKAGES, FRESH if fresh else FOR_A_CLONE]
        packages += [WIFI] if architecture == "amd64" else []  # only cards boot
        hooks = (f"upload '{LIKE_A_PI}' /like-a-pi", 'chroot "$1" sh /like-a-pi')
        run(
            *("mmdebstrap", "--variant=apt", f"--arch={architecture}"),
            *(f"--include={some}" for some in packages),
            *(f"--customize-hook={hook}" for hook in hooks),
            *(release, work / "tree", _mirror()),
        )
        return work / "tree"

    if os.geteuid() != 0:
        raise RigError("a Debian tree can be made and read only by root")
    name = f"{release}-{architecture}{'-fresh' * fresh}"
    return cached(name, (Path(__file__), LIKE_A_PI), build)


def _mirror():
    mirrors = run("apt-get", "indextargets", "--format=$(REPO_URI)", "Label: Debian").split()
    if not mirrors:
        raise RigError("apt knows no Debian mirror; run `apt-get update`")
    return mirrors[0]
