"""Unpacks Debian's kernel, without installing it, and builds the drivers that the guest needs."""

import lzma
import os
import re
import shutil
from pathlib import Path

from cache import RigError, cached, run

SERIES = "6.12"
DRIVERS = Path(__file__).parent / "drivers"
FROM_SOURCE = ("irq_sim.c", "gpio-sim.c", "i2c-mux-pca954x.c")
PREBUILT = (
    "9p", "9pnet", "9pnet_virtio", "configfs", "crc16", "crc32c_generic", "ext4", "fat", "i2c-dev",
    "i2c-mux", "i2c-stub", "jbd2", "mbcache", "netfs", "nls_ascii", "nls_cp437", "overlay", "vfat",
    "virtio_blk",
)  # fmt: skip
# For the parts that a test plugs in when it wants them.
SPARE = (
    "bochs", "drm", "drm_kms_helper", "drm_ttm_helper", "drm_vram_helper", "evdev", "ff-memless",
    "hid", "hid-generic", "hid-sony", "ttm", "uhci-hcd", "uhid", "uinput", "usb-common", "usbcore",
    "usbhid",
)  # fmt: skip
RADIO = ("ccm", "cfg80211", "cmac", "libarc4", "mac80211", "mac80211_hwsim", "rfkill")
SOUND = ("snd", "snd-pcm", "snd-timer", "soundcore")


def guest_kernel():
    """A folder with `vmlinuz` and the fixed part of the initramfs, `tree`."""
    return cached("kernel", (Path(__file__), *sorted(DRIVERS.iterdir())), _build)


def _build(work):
    release = _unpack_packages(work)
    debian, built = work / "debian", work / "built"
    modules = built / "tree/modules"
    modules.mkdir(parents=True)
    for module in _compile_drivers(work, debian / f"usr/src/linux-headers-{release}"):
        shutil.copy(module, modules)
    for name in (*PREBUILT, *SPARE, *RADIO, *SOUND):
        packed = next(debian.rglob(f"{name}.ko.xz"))
        (modules / f"{name}.ko").write_bytes(lzma.decompress(packed.read_bytes()))
    (built / "tree/bin").mkdir()
    shutil.copy(debian / "bin/busybox", built / "tree/bin")
    shutil.copy(debian / f"boot/vmlinuz-{release}", built / "vmlinuz")
    return built


def _unpack_packages(work):
    metapackage = run("apt-cache", "show", f"linux-image-{SERIES}-amd64")
    found = re.search(r"^Depends: linux-image-(\S+)-amd64 \(= (\S+)\)", metapackage, re.MULTILINE)
    if not found:
        raise RigError(f"apt knows no {SERIES} kernel; it takes Debian 12 and `apt-get update`")
    abi, version = found.groups()
    parts = (
        f"image-{abi}-amd64",
        f"headers-{abi}-amd64",
        f"headers-{abi}-common",
        f"kbuild-{abi}",
        f"source-{SERIES}",
    )
    run("apt-get", "download", "busybox-static", *(f"linux-{p}={version}" for p in parts), cwd=work)
    for package in work.glob("*.deb"):
        run("dpkg", "--extract", package, "debian", cwd=work)
    return f"{abi}-amd64"


def _compile_drivers(work, headers):
    source = Path(shutil.copytree(DRIVERS, work / "drivers"))
    tarball = work / f"debian/usr/src/linux-source-{SERIES}.tar.xz"
    flatten = ("--transform", "s|.*/||", "--wildcards", *(f"*/{name}" for name in FROM_SOURCE))
    run("tar", "--use-compress-program", "xz -T0", "-xf", tarball, *flatten, cwd=source)

    # irq_sim was written to be built in. A module may call only what the kernel exports.
    irq_sim = source / "irq_sim.c"
    unexported, exported = "handle_simple_irq(irq_to_desc(irqnum))", "generic_handle_irq(irqnum)"
    licence = '#include <linux/module.h>\nMODULE_LICENSE("GPL");\n'
    irq_sim.write_text(irq_sim.read_text().replace(unexported, exported) + licence)

    makefile = headers / "Makefile"
    makefile.write_text(makefile.read_text().replace("/usr/src", str(headers.parent)))
    (headers / "vmlinux").unlink()  # with it, kbuild wants pahole to make debug information
    run("make", f"-j{os.cpu_count()}", "-C", headers, f"M={source}", "modules", cwd=work)
    return source.glob("*.ko")
