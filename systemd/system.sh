# Part of install.sh: gives the system the packages, the user and the Wi-Fi that the box needs.
# shellcheck shell=bash

# Whichever of these packages the machine lacks.
fetch() {
    local package missing=()
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>&1) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    step "Installing ${missing[*]}"
    [[ -z $(ls /var/lib/dpkg/updates) ]] || run dpkg --configure -a # after a power cut
    run apt-get "${apt_options[@]}" update &&
        run apt-get "${apt_options[@]}" install --yes --no-install-recommends "${missing[@]}"
}

install_packages() {
    local wanted=() apt_options=()
    [[ $kind != clone ]] || wanted+=(python3-pip)
    # 32-bit ARM compiles gpiod, and its Pillow links the libraries that python3-pil brings.
    [[ $(dpkg --print-architecture) != armhf ]] || wanted+=(gcc libc6-dev python3-dev python3-pil)
    [[ $hotspot != add ]] || wanted+=(dnsmasq-base) # it gives the phones their addresses
    fetch "${wanted[@]}"
    fetch_font
}

# The box plays without it, so with no network it soon gives up.
fetch_font() {
    local apt_options=(-o Acquire::Retries=0 -o Acquire::http::Timeout=10)
    fetch fonts-unifont libfribidi0 ||
        echo "The font for names in Chinese, Arabic and other scripts could not be fetched, so \
the panels show small patterns for their letters. To get it, join a network and install again."
}

add_user() {
    step "Adding the tenzi-pi user"
    local group groups=gpio,i2c lines=()
    $dry || groups+=$(sed -n 's/^SupplementaryGroups=\(.\)/ \1/p' "$new/devices.conf" | tr ' ' ,)
    for group in ${groups//,/ }; do lines+=("g $group"); done
    # Unlike useradd, it can be cut off at any point and run again.
    run systemd-sysusers --inline "${lines[@]}" "u tenzi-pi - - $state"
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
    put /dev/stdin "$owners" <<<"${earlier:+$earlier$'\n'}$1" # its last line may have been open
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
    run sync # it has rewritten cmdline.txt, without which the Pi does not boot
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
