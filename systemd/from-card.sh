#!/bin/bash
# Install what `tenzi-pi card` put on the boot partition, and leave a report there for the laptop.
#
# The files stay until the box has a version, so after a power cut this simply runs again.
set -uo pipefail

files=/boot/firmware/tenzi-pi
report=$files.txt
log=/run/tenzi-pi-card.log
installed=/opt/tenzi-pi/current

# FAT has no journal, so the report is written twice and not line by line.
tell() {
    { printf '%s\n\n' "$1" && cat $log; } >$report.new
    sync $report.new && mv $report.new $report && sync
}

# Imager's settings come first, since a reboot would cut them short for good. On a card with no
# user, the wizard that asks for one may hold cloud-init's last stage back for ever.
wait_for_cloud_init() {
    SECONDS=0
    while [[ $(systemctl list-jobs --no-legend cloud-final.service) ]] && ((SECONDS < 600)) &&
        [[ $(systemctl is-active userconfig.service) != activating ]]; do sleep 2; done
}

run_the_installer() {
    local options=()
    [[ ! -e $files/config.toml ]] || options=(--config "$files/config.toml")
    # Imager's user may read the history, as if they had run the installer themselves.
    [[ -e /etc/tenzi-pi/owners ]] || SUDO_USER=$(getent passwd 1000 | cut -d: -f1)
    SUDO_USER=${SUDO_USER-} bash $files/systemd/install.sh "${options[@]}"
}

# A run of its own, so that a box whose Wi-Fi fails still gets the game.
set_the_country() {
    [[ ! -e $files/country ]] || $installed/systemd/install.sh --hotspot --country "$(<$files/country)"
}

main() {
    local verdict
    : >$log
    if ! (cd $files && sha256sum --check --quiet SHA256SUMS) >$log 2>&1; then
        tell "FAILED: files on the card are damaged. Run \`tenzi-pi card\` again, and eject the card \
before you pull it out."
        exit 1
    fi
    tell "INSTALLING: the Pi has begun. If the power goes, it begins again at its next start."
    wait_for_cloud_init
    if run_the_installer 2>&1 | tee $log; then
        verdict="INSTALLED: tenzi-pi starts whenever the Pi does."
    elif [[ ! -e $installed ]]; then
        tell "FAILED: the last lines below say why. The Pi tries again at each start."
        exit 1
    else
        verdict="FAILED: the lines below say why."
    fi
    set_the_country 2>&1 | tee -a $log || verdict+=" Its own Wi-Fi could not be set up."
    tell "$verdict"
    rm $files/SHA256SUMS && sync && rm -r $files && sync
    [[ ! -e /run/tenzi-pi-reboot ]] || { wait_for_cloud_init; systemctl reboot; }
}

main; exit # on one line, since it deletes this file
