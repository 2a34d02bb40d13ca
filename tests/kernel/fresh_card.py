"""A card as Imager leaves it, which goes to and fro between a laptop and a Pi in the rig."""

import subprocess
import tarfile
import tomllib

from tests.kernel.rig import PROJECT, SdCard, download, must_pass, rig

# The rig's Pi is x86-64, and that is all that differs from a maker's run of the command.
CARD = """
import sys
from tenzi_pi.cli import main
from tenzi_pi.install.card import wheels
wheels.MACHINE = "x86_64"
main()
"""
IMAGERS = {
    "meta-data": "instance-id: rpi-imager-1\n",
    "user-data": """\
#cloud-config
hostname: table
users: [{name: maker, shell: /bin/bash}]
runcmd: [[touch, /var/lib/imager-finished]]
""",
    "cmdline.txt": "console=tty1 rootwait resize ds=nocloud;i=rpi-imager-1\n",
}


class FreshCard(SdCard):
    def __init__(self, folder, imagers):
        super().__init__(folder, "trixie", "from_a_card.py")
        self._imagers = imagers

    def __enter__(self):
        needs = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
        download(["pip", *needs], self.out / "wheels", "trixie", "x86_64")
        must_pass(rig("new-card", "--fresh", "trixie", self._image))
        for name, text in self._imagers.items():
            self._mtools("mcopy", "-o", "-", f"::{name}", input=text)
        return self

    def prepare(self, *options, edit=None):
        """Run `tenzi-pi card` on a laptop, from a clone in which one text may be replaced."""
        clone = self.out.with_name("clone")
        with tarfile.open(self.out / "new.tar") as tar:
            tar.extractall(clone, filter="data")
        if edit:
            file, old, new = edit
            text = (clone / file).read_text()
            assert old in text
            (clone / file).write_text(text.replace(old, new))
        laptop = ["env", "-C", clone, "PIP_NO_INDEX=1", f"PIP_FIND_LINKS={self.out / 'wheels'}"]
        command = [*laptop, "python", "-B", "-c", CARD, "card", "/media/bootfs", *options]
        must_pass(done := rig("boot", f"--reader={self._image}", "--", *command))
        return done.stdout

    def read(self, name):
        return self._mtools("mtype", f"::{name}")

    def listing(self):
        return sorted(line.removeprefix("::/") for line in self._mtools("mdir", "-b").split())

    def _mtools(self, program, *arguments, **options):
        command = [program, "-i", f"{self._image}@@1M", *arguments]
        return subprocess.check_output(command, text=True, **options)
