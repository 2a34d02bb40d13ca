#!/bin/bash
# Install or upgrade tenzi-pi as a service on Raspberry Pi OS.
#
#   sudo systemd/install.sh [--config FILE] [--hotspot [--country CODE] | --no-hotspot] [--dry-run]
#   sudo systemd/install.sh --uninstall [--dry-run]
#
# The installed copy, /opt/tenzi-pi/current/systemd/install.sh, does the same and builds nothing.
#
#   --config FILE   The box's first config. Default: hardware/four-seats.toml.
#   --find-parts    With no config yet, have the box find its parts and write its own.
#   --hotspot       Offer the box's own Wi-Fi network whenever it finds none that it knows.
#   --country CODE  Set the Wi-Fi country, such as GB or US. The radio is off until it has one.
#   --no-hotspot    Take that network away again.
#   --dry-run       Print each step and the edit to config.txt, and change nothing. Needs no root.
#   --uninstall     Remove everything but the config and the history.
#   --apply         Only fit the system to the config, then restart the game or, if need be, the Pi.
#   --font          Only fetch the font for names in other scripts.
set -euo pipefail
umask 022

source=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
kind=clone
[[ ! -e $source/SHA256SUMS ]] || kind=card
[[ ! -e $source/pyvenv.cfg ]] || kind=installed
prefix=/opt/tenzi-pi
current=$prefix/current
unproven=$prefix/unproven # during an upgrade: the old version, then the history's copies so far
config=/etc/tenzi-pi/config.toml
finding=/etc/tenzi-pi/find-parts
unapplied=/etc/tenzi-pi/unapplied
owners=/etc/tenzi-pi/owners
state=/var/lib/tenzi-pi
boot=/boot/firmware/config.txt
reboot_wanted=/run/tenzi-pi-reboot # config.txt has changed since the Pi started
launcher=/usr/local/bin/tenzi-pi
modules=/etc/modules-load.d/tenzi-pi.conf
rules=/etc/udev/rules.d/70-tenzi-pi.rules
units=/etc/systemd/system
permissions=$units/tenzi-pi.service.d/devices.conf
wifi_details=/etc/tenzi-pi/hotspot.json
wifi_profile=/etc/NetworkManager/system-connections/tenzi-pi-hotspot.nmconnection
python=/usr/bin/python3 # the service could not reach one in somebody's home folder
conflict_stays=3        # the exit status of tenzi_pi.install.boot
hotspot=keep country='' find_parts=false

die() { echo "install.sh: $2" >&2; exit "$1"; }
step() { echo "==> $*"; }
run() { if $dry; then echo "   $(printf ' %q' "$@")"; else "$@"; fi; }

# Copy a file so that a power cut leaves the old one or the new. An empty unit counts as masked.
put() {
    if $dry; then run install "$1" "$2"; return; fi
    install -D -m 644 "$1" "$2.new" && sync "$2.new" && mv -T "$2.new" "$2"
}

# shellcheck source=systemd/system.sh
. "$source/systemd/system.sh"
# shellcheck source=systemd/versions.sh
. "$source/systemd/versions.sh"

# The config's reader needs msgspec, which a machine with nothing installed has to fetch.
show_boot_edit() (
    cd "$source"
    local reader scratch file=$boot
    for reader in "$current/bin/python" .venv/bin/python python3 ''; do
        [[ $reader ]] && "$reader" -Bc 'import tenzi_pi.install.boot.edit' 2>/dev/null && break
    done
    if [[ -z $reader ]]; then
        scratch=$(mktemp -d)
        trap 'rm -rf "$scratch"' EXIT
        reader=$scratch/bin/python
        { "$python" -m venv "$scratch" && "$reader" -m pip install -q --no-cache-dir msgspec; } ||
            die 1 "to read the config before an install, a dry run needs python3-venv and the network"
    fi
    if [[ ! -f $boot ]]; then
        echo "    This machine has no $boot, so this starts from an empty one."
        file=/dev/null
    fi
    "$reader" -B -m tenzi_pi.install.boot --dry-run "$file" "$1"
)

# raspi-config's overlay is mounted as "overlayroot", or by older versions as "overlay".
refuse_an_overlay_root() {
    [[ $(findmnt --noheadings --output SOURCE /) != overlay* ]] ||
        die 1 "the root is an overlay, so every change would vanish at the next boot. Switch the \
overlay file system off in raspi-config and reboot; docs/system.md has the steps"
}

# With the folder of challenges beside it, which it may name.
install_config() {
    local challenges=${1%/*}/challenges
    run mkdir -p "${config%/*}"
    [[ ! -d $challenges ]] || run cp -rL --backup=numbered --no-preserve=mode "$challenges" "${config%/*}"
    run rm -f "$finding"
    run sync
    put "$1" "$config"
}

# The config whose devices and config.txt lines the service needs.
build_in_use() {
    local file
    for file in "$finding" "$config" /dev/null; do [[ ! -e $file ]] || break; done
    echo "${file/#$finding/$new/systemd/finding.toml}"
}

write_permissions() {
    $dry && return
    local granted
    granted=$("$new/bin/python" -I -m tenzi_pi.install.permissions "$(build_in_use)")
    put /dev/stdin "$new/devices.conf" <<<"$granted"
}

# Sets `edit` to the editor's exit status, and `must_reboot`.
edit_boot() {
    local booted
    booted=$(<"$boot") edit=0 must_reboot=false
    "$new/bin/python" -I -m tenzi_pi.install.boot "$boot" "$(build_in_use)" || edit=$?
    ((edit == 0 || edit == conflict_stays)) || exit "$edit"
    [[ $booted == "$(<"$boot")" ]] || { must_reboot=true && touch "$reboot_wanted"; }
}

# Sets `chosen` to the config that the box is to have, or to the build that finds its parts.
choose_config() {
    chosen=${given:-$source/hardware/four-seats.toml}
    if [[ -e $config ]]; then
        chosen=$config
        if [[ $given ]] && ! cmp -s "$given" "$config"; then
            [[ $kind == card ]] ||
                die 2 "$config exists and is never overwritten; copy yours over it, and drop --config"
            echo "The box keeps the config that it has. Its owner's page can change that."
        fi
    elif [[ -z $given ]] && { $find_parts || [[ -e $finding || $kind != clone ]]; }; then
        chosen=$source/systemd/finding.toml
    fi
}

install_box() {
    local chosen can_go_back=false running=true edit=0 must_reboot
    choose_config
    [[ $hotspot != add ]] || ready_the_radio
    install_packages

    choose_versions
    $dry || trap roll_back EXIT
    [[ -e $new ]] || build "$new"
    step "Checking $chosen"
    $dry || "$new/bin/tenzi-pi" check "$chosen" >/dev/null
    if [[ $chosen == "$source/systemd/finding.toml" ]]; then
        put /dev/null "$finding"
    else
        [[ -e $config ]] || install_config "$chosen"
    fi
    write_permissions
    add_user
    # Nobody is there to give a card's box a password, and it plays without MQTT.
    [[ ! -e $config && $dry == false ]] ||
        run "$new/bin/python" -I -m tenzi_pi.install.mqtt_files "${given:-$config}" "$config" tenzi-pi ||
        { edit=$? && [[ $kind == card ]]; } || exit $edit
    [[ $hotspot != add ]] || add_hotspot
    [[ $hotspot != remove ]] || remove_hotspot

    step "Starting the service"
    ! note_the_way_back || can_go_back=true
    switch_to "$new"
    run ln -sfn "$current/bin/tenzi-pi" "$launcher"
    # For handsets that are plugged in already.
    run udevadm control --reload || true
    run udevadm trigger --action=add --subsystem-match=leds --sysname-match='*::buzz?' || true
    run systemctl enable --quiet tenzi-pi tenzi-pi-apply tenzi-pi-card
    if ! starts; then
        running=false
        journalctl --unit tenzi-pi --lines 15 --output cat --no-pager >&2 || true
        ! $can_go_back || exit 1
    fi

    step "Setting up the panels and sound in $boot"
    put /dev/stdin "$modules" <<<i2c-dev
    if $dry; then
        edit=0
        show_boot_edit "$chosen" || edit=$?
        ((edit != conflict_stays)) || die 1 "that was a dry run, and the conflict above would stay"
        return $edit
    fi
    edit_boot
    trap - EXIT
    rm -f "$unproven"
    sync
    remove_versions_but "$new"

    if ((edit == conflict_stays)); then
        die 1 "installed, but the conflict above stays. Settle it, run this again, and reboot"
    elif $must_reboot; then
        if [[ $kind == card ]]; then echo "Installed."; else echo "Installed. Now run: sudo reboot"; fi
    elif $running; then
        echo "Installed, and running."
    else
        die 1 "installed, but the service does not start; \`tenzi-pi doctor\` says why"
    fi
}

apply_config() {
    local edit must_reboot
    ! $dry || die 2 "--apply has no dry run"
    new=$(readlink "$current") || die 1 "nothing is installed yet; run this without --apply"
    # On a broken config the service says why. The error may quote a name, so it is not logged.
    if "$new/bin/tenzi-pi" check "$(build_in_use)" &>/dev/null; then
        write_permissions
        add_user
        switch_to "$new"
        edit_boot
    fi
    rm -f "$unapplied"
    if [[ -e $reboot_wanted ]]; then systemctl reboot; else systemctl restart tenzi-pi; fi
}

uninstall_box() {
    step "Removing the service"
    run systemctl stop 'tenzi-pi*'
    run rm -f "$units"/{,*.wants/}tenzi-pi*.{path,service,socket} "$launcher" "$modules"
    run rm -f "$permissions" "$rules" "$finding" "$unapplied"
    [[ ! -d ${permissions%/*} ]] || run rmdir --ignore-fail-on-non-empty "${permissions%/*}"
    run systemctl daemon-reload
    remove_hotspot
    # Its number may be given to another user. systemd hands the folder back on a new install.
    [[ ! -d $state ]] || run chown -hR root:root "$state"
    [[ ! -d $state ]] || run chmod o= "$state" # an earlier version left it open
    [[ ! -e $config ]] || run chgrp -hR root "${config%/*}" # for the MQTT password
    ! getent passwd tenzi-pi >/dev/null || run userdel tenzi-pi
    step "Restoring $boot"
    local code=("$source")
    [[ $kind != installed ]] || code=("$source"/lib/python3*/site-packages)
    run env -C "${code[0]}" "$python" -B -m tenzi_pi.install.boot "$boot"
    run rm -rf "$prefix"
    $dry || echo "Uninstalled. $config and the history in $state are kept."
}

[[ ${BASH_SOURCE[0]} == "$0" ]] || return 0 # the tests read the functions in

dry=false action=install_box given=''
while (($#)); do
    case $1 in
        --config)
            [[ -f ${2-} ]] || die 2 "--config needs a file, such as hardware/two-seats.toml"
            given=$(realpath -- "$2")
            shift ;;
        --find-parts) find_parts=true ;;
        --apply) action=apply_config ;;
        --font) action=fetch_font ;;
        --hotspot) hotspot=add ;;
        --no-hotspot) hotspot=remove ;;
        --country)
            [[ ${2-} == [A-Za-z][A-Za-z] ]] || die 2 "--country needs two letters, such as GB or US"
            country=${2^^}
            shift ;;
        --dry-run) dry=true ;;
        --uninstall) action=uninstall_box ;;
        -h | --help) sed -n '2,/^set/s/^# \?//p' "$0"; exit ;;
        *) die 2 "unknown option $1; --help lists the options" ;;
    esac
    shift
done
[[ -z $country || $hotspot == add ]] || die 2 "--country goes with --hotspot"
if ! $dry; then
    [[ -f $boot && -d /run/systemd/system ]] ||
        die 1 "this needs Raspberry Pi OS, bookworm or later, with systemd and $boot"
    ((EUID == 0)) || die 1 "this needs root; run it with sudo, or try --dry-run"
    exec {lock}>/run/tenzi-pi-install.lock
    flock "$lock"
fi
[[ ! -f $boot ]] || refuse_an_overlay_root
$action
! $dry || echo "That was a dry run: nothing was changed."
