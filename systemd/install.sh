#!/bin/bash
# Install or upgrade tenzi-pi as a service on Raspberry Pi OS.
#
#   sudo systemd/install.sh [--config FILE] [--hotspot [--country CODE] | --no-hotspot] [--dry-run]
#   sudo systemd/install.sh --uninstall [--dry-run]
#
#   --config FILE   The box's first config. Default: hardware/four-seats.toml.
#   --hotspot       Offer the box's own Wi-Fi network whenever it finds none that it knows.
#   --country CODE  Set the Wi-Fi country, such as GB or US. The radio is off until it has one.
#   --no-hotspot    Take that network away again.
#   --dry-run       Print each step and the edit to config.txt, and change nothing. Needs no root.
#   --uninstall     Remove everything but the config and the history.
set -euo pipefail
umask 022

clone=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
prefix=/opt/tenzi-pi
current=$prefix/current
config=/etc/tenzi-pi/config.toml
owners=/etc/tenzi-pi/owners
state=/var/lib/tenzi-pi
boot=/boot/firmware/config.txt
launcher=/usr/local/bin/tenzi-pi
modules=/etc/modules-load.d/tenzi-pi.conf
rules=/etc/udev/rules.d/70-tenzi-pi.rules
permissions=/etc/systemd/system/tenzi-pi.service.d/devices.conf
wifi_details=/etc/tenzi-pi/hotspot.json
wifi_profile=/etc/NetworkManager/system-connections/tenzi-pi-hotspot.nmconnection
units=(tenzi-pi.service tenzi-pi-poweroff.path tenzi-pi-poweroff.service)
python=/usr/bin/python3 # the service could not reach one in somebody's home folder
conflict_stays=3        # the exit status of tenzi_pi.install.boot
hotspot=keep country=''

die() { echo "install.sh: $2" >&2; exit "$1"; }
step() { echo "==> $*"; }
run() { if $dry; then echo "   $(printf ' %q' "$@")"; else "$@"; fi; }

# Whichever of these packages the machine lacks.
fetch() {
    local package missing=()
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>&1) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    step "Installing ${missing[*]}"
    run apt-get "${apt_options[@]}" update &&
        run apt-get "${apt_options[@]}" install --yes --no-install-recommends "${missing[@]}"
}

install_packages() {
    local wanted=(python3-pip) apt_options=()
    # 32-bit ARM compiles gpiod, and its Pillow links the libraries that python3-pil brings.
    [[ $(dpkg --print-architecture) != armhf ]] || wanted+=(gcc libc6-dev python3-dev python3-pil)
    [[ $hotspot != add ]] || wanted+=(dnsmasq-base) # it gives the phones their addresses
    fetch "${wanted[@]}"
    # The box plays without these, so with no network it gives up on them soon.
    apt_options=(-o Acquire::Retries=0 -o Acquire::http::Timeout=10)
    fetch fonts-unifont libfribidi0 ||
        echo "The font for names in Chinese, Arabic and other scripts could not be fetched, so \
the panels show small patterns for their letters. To get it, run this again with a network."
}

fingerprint() (
    cd "$clone"
    find pyproject.toml systemd tenzi_pi -type f ! -name '*.pyc' -exec sha256sum {} + |
        sort | sha256sum | cut -c-12
)

# A venv cannot be moved, so each is built where it stays, and `current` points at one.
build() {
    step "Building $1; this takes a few minutes"
    run "$python" -m venv --without-pip "$1"
    run "$python" -m pip --python "$1" install --quiet --prefer-binary --no-cache-dir "$clone"
    run cp -r "$clone/systemd" "$1/systemd"
    run "$1/bin/python" -I -m tenzi_pi.install.verify
}

switch_to() {
    run install -m 644 "${units[@]/#/$1/systemd/}" /etc/systemd/system
    # An earlier version may have neither.
    run rm -f "$permissions" "$rules"
    if $dry || [[ -e $1/devices.conf ]]; then
        run install -D -m 644 "$1/devices.conf" "$permissions"
        run install -D -m 644 "$1/systemd/${rules##*/}" "$rules"
    fi
    run sync # a power cut must not leave `current` pointing at unwritten files
    run ln -sfn "$1" "$current.new"
    run mv -T "$current.new" "$current"
    run systemctl daemon-reload
}

# It must report ready, and still be the same process a little later.
starts() {
    run systemctl restart tenzi-pi || return
    $dry && return
    local pid
    pid=$(systemctl show -P MainPID tenzi-pi)
    sleep 5
    [[ $pid != 0 && $pid == $(systemctl show -P MainPID tenzi-pi) ]]
}

# The service keeps one of these each time that it migrates the history to a newer format.
history_copies() {
    [[ -d $state ]] || return 0
    find "$state" -maxdepth 1 -regextype posix-extended \
        -regex '.*/history\.sqlite3\.v[0-9]+(-[0-9]+)?' -printf '%f\n' | sort -V
}

# The old version cannot write a migrated history, so it gets the copy that this attempt made.
put_back_history() {
    local history=$state/history.sqlite3 copy number=1 part
    copy=$(history_copies | grep -vxFf <(echo "$copies_before") | tail -n 1) || return 0
    while [[ -e $history.migrated-$number ]]; do ((number++)); done
    for part in '' -journal -wal -shm; do
        [[ ! -e $history$part ]] || mv -T "$history$part" "$history.migrated-$number$part" || return
    done
    mv -T "$state/$copy" "$history" &&
        echo "The history is back as it was; the migrated one is kept as $history.migrated-$number."
}

roll_back() {
    local status=$(($? == 2 ? 2 : 1))
    set +e
    if [[ $old && $switched && $old != "$new" ]]; then
        systemctl stop tenzi-pi
        put_back_history
        switch_to "$old"
        systemctl restart tenzi-pi
    fi
    [[ $new == "$(readlink "$current")" ]] || rm -rf "$new"
    die $status "that failed${old:+; the version you had is still in place}"
}

# The config's reader needs msgspec, which a machine with nothing installed has to fetch.
show_boot_edit() (
    cd "$clone"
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
overlay file system off in raspi-config and reboot; docs/install.md has the steps"
}

add_user() {
    step "Adding the tenzi-pi user"
    local group groups=gpio,i2c
    $dry || groups+=$(sed -n 's/^SupplementaryGroups=\(.\)/ \1/p' "$new/devices.conf" | tr ' ' ,)
    for group in ${groups//,/ }; do run groupadd --system --force "$group"; done
    getent passwd tenzi-pi >/dev/null || run useradd --system --user-group --no-create-home \
        --home-dir "$state" --shell /usr/sbin/nologin tenzi-pi
    [[ ${SUDO_USER:-root} == root ]] || add_owner "$SUDO_USER" "$groups"
    $dry || [[ -s $owners ]] || echo "Only root may read the history. To let a user in, run this \
from their login, with sudo."
}

# Earlier owners stay. The groups are for doctor and selftest.
add_owner() {
    step "Letting $1 read the history"
    run usermod --append --groups "$2" "$1"
    $dry || grep -qsxF -- "$1" "$owners" && return
    local earlier=''
    [[ ! -e $owners ]] || earlier=$(<"$owners")
    echo "${earlier:+$earlier$'\n'}$1" >"$owners" # an editor may have left the last line open
}

# With the folder of challenges beside it, which it may name.
install_config() {
    local challenges=${1%/*}/challenges
    run install -D -m 644 "$1" "$config"
    [[ ! -d $challenges ]] || run cp -rLn --no-preserve=mode "$challenges" "${config%/*}"
}

ready_the_radio() {
    if [[ -f $boot ]]; then # a dry run works on any machine
        local radio
        radio=$(LC_ALL=C nmcli radio wifi 2>/dev/null) ||
            die 1 "--hotspot needs NetworkManager, which is not running. Raspberry Pi OS has it \
from bookworm on; try: sudo systemctl enable --now NetworkManager"
        [[ $country || $radio == enabled ]] ||
            die 2 "Wi-Fi is off, as it is until it has a country; add yours, such as --country GB"
    fi
    [[ $country ]] || return 0
    step "Setting the Wi-Fi country"
    run raspi-config nonint do_wifi_country "$country" ||
        die 1 "raspi-config could not set the Wi-Fi country to $country"
}

add_hotspot() {
    step "Adding the box's own Wi-Fi network"
    run "$new/bin/python" -I -m tenzi_pi.install.hotspot "$wifi_details" "$wifi_profile" tenzi-pi
    run nmcli connection load "$wifi_profile"
    echo "Switch phones on in the box's menu, and its panels show how to join."
}

remove_hotspot() {
    [[ -e $wifi_details || -e $wifi_profile ]] || return 0
    step "Removing the box's own Wi-Fi network"
    run nmcli connection delete id tenzi-pi-hotspot || true # NetworkManager may be stopped
    run rm -f "$wifi_profile" "$wifi_details"
}

install_box() {
    local chosen=${given:-$clone/hardware/four-seats.toml} healthy='' running=true booted edit=0
    if [[ -e $config ]]; then
        [[ -z $given ]] || cmp -s "$given" "$config" ||
            die 2 "$config exists and is never overwritten; copy yours over it, and drop --config"
        chosen=$config
    fi
    [[ $hotspot != add ]] || ready_the_radio
    install_packages

    old=$(readlink "$current" || true) switched=''
    new=$prefix/$(fingerprint)
    if [[ $old == "$new"-* ]] && "$old/bin/python" -I -m tenzi_pi.install.verify 2>/dev/null; then
        new=$old
    else
        new+=-$(date +%s)
    fi
    $dry || trap roll_back EXIT
    [[ $new == "$old" ]] || build "$new"
    step "Checking $chosen"
    $dry || "$new/bin/tenzi-pi" check "$chosen" >/dev/null
    [[ -e $config ]] || install_config "$chosen"
    $dry || "$new/bin/python" -I -m tenzi_pi.install.permissions "$config" >"$new/devices.conf"
    add_user
    run "$new/bin/python" -I -m tenzi_pi.install.mqtt_files "${given:-$config}" "$config" tenzi-pi
    [[ $hotspot != add ]] || add_hotspot
    [[ $hotspot != remove ]] || remove_hotspot

    step "Starting the service"
    # Going back helps only if there is another version, and it was not failing too.
    [[ ${old:-$new} == "$new" || $(systemctl is-active tenzi-pi) != *active ]] || healthy=yes
    copies_before=$(history_copies) switched=yes
    switch_to "$new"
    run ln -sfn "$current/bin/tenzi-pi" "$launcher"
    # For handsets that are plugged in already.
    run udevadm control --reload || true
    run udevadm trigger --action=add --subsystem-match=leds --sysname-match='*::buzz?' || true
    run systemctl enable --quiet tenzi-pi
    if ! starts; then
        running=false
        journalctl --unit tenzi-pi --lines 15 --output cat --no-pager >&2 || true
        [[ -z $healthy ]] || exit 1
    fi

    step "Setting up the panels and sound in $boot"
    run install -D -m 644 /dev/stdin "$modules" <<<i2c-dev
    if $dry; then
        show_boot_edit "$chosen" || edit=$?
        ((edit != conflict_stays)) || die 1 "that was a dry run, and the conflict above would stay"
        return $edit
    fi
    booted=$(<"$boot")
    "$new/bin/python" -I -m tenzi_pi.install.boot "$boot" "$config" || edit=$?
    ((edit == 0 || edit == conflict_stays)) || exit $edit
    trap - EXIT
    find "$prefix" -mindepth 1 -maxdepth 1 -type d ! -path "$new" -exec rm -rf {} +

    if ((edit == conflict_stays)); then
        die 1 "installed, but the conflict above stays. Settle it, run this again, and reboot"
    elif [[ $booted != "$(<"$boot")" ]]; then
        echo "Installed. Now run: sudo reboot"
    elif $running; then
        echo "Installed, and running."
    else
        die 1 "installed, but the service does not start; \`tenzi-pi doctor\` says why"
    fi
}

uninstall_box() {
    step "Removing the service"
    if [[ -e /etc/systemd/system/tenzi-pi.service ]]; then
        run systemctl disable --quiet tenzi-pi
        run systemctl stop "${units[@]}"
    fi
    run rm -rf "${units[@]/#//etc/systemd/system/}" "$launcher" "$modules" "$prefix"
    run rm -f "$permissions" "$rules"
    [[ ! -d ${permissions%/*} ]] || run rmdir --ignore-fail-on-non-empty "${permissions%/*}"
    run systemctl daemon-reload
    remove_hotspot
    # Its number may be given to another user. systemd hands the folder back on a new install.
    [[ ! -d $state ]] || run chown -hR root:root "$state"
    [[ ! -d $state ]] || run chmod o= "$state" # an earlier version left it open
    [[ ! -e $config ]] || run chgrp -hR root "${config%/*}" # for the MQTT password
    ! getent passwd tenzi-pi >/dev/null || run userdel tenzi-pi
    step "Restoring $boot"
    run env -C "$clone" "$python" -B -m tenzi_pi.install.boot "$boot"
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
fi
[[ ! -f $boot ]] || refuse_an_overlay_root
$action
! $dry || echo "That was a dry run: nothing was changed."
