# Part of install.sh: builds a version, switches to it, and goes back if it does not start.
# shellcheck shell=bash

fingerprint() (
    cd "$source"
    local parts=(pyproject.toml systemd tenzi_pi)
    [[ $kind != card ]] || parts=(systemd wheels)
    find "${parts[@]}" -type f ! -name '*.pyc' ! -name '.*' -exec sha256sum {} + |
        sort | sha256sum | cut -c-12
)

# Sets `old` to the version to go back to, if any, and `new` to the one to install.
choose_versions() {
    old=$(readlink "$current" || true) new=$source
    [[ ! -e $unproven ]] || old=$(head -n 1 "$unproven")
    [[ $kind != installed ]] || return 0
    new=$prefix/$(fingerprint)
    if [[ $old == "$new"-* ]] && "$old/bin/python" -I -m tenzi_pi.install.verify 2>/dev/null; then
        new=$old
    else
        new+=-$(date +%s)
        while [[ -e $new ]]; do new+=0; done # with no network, a Pi's clock repeats itself
    fi
}

# A venv cannot be moved, so each is built where it stays, and `current` points at one.
build() {
    step "Building $1; this takes a few minutes"
    local pip=("$python" -m pip --python "$1") what=("$source")
    if [[ $kind == card ]]; then
        pip=("$1/bin/python" "$(echo "$source"/wheels/pip-*.whl)/pip" --isolated)
        what=(--no-index --find-links "$source/wheels" tenzi-pi)
    fi
    run "$python" -m venv --without-pip "$1"
    run "${pip[@]}" install --quiet --prefer-binary --no-cache-dir "${what[@]}"
    run cp -r --no-preserve=mode "$source/systemd" "$1/systemd"
    run chmod +x "$1/systemd/install.sh"
    run "$1/bin/python" -I -m tenzi_pi.install.verify
}

switch_to() {
    local unit
    run sync # a power cut must not leave `current` pointing at unwritten files
    for unit in "$1"/systemd/tenzi-pi*.*; do put "$unit" "$units/${unit##*/}"; done
    # An earlier version may lack any of these.
    for unit in "$units"/tenzi-pi*.{path,service,socket}; do
        $dry || [[ -e $1/systemd/${unit##*/} ]] || rm -f "$unit" "$units"/*.wants/"${unit##*/}"
    done
    if $dry || [[ -e $1/devices.conf ]]; then
        put "$1/devices.conf" "$permissions"
        put "$1/systemd/${rules##*/}" "$rules"
    else
        rm -f "$permissions" "$rules"
    fi
    run ln -sfn "$1" "$current.new"
    run mv -T "$current.new" "$current"
    run systemctl daemon-reload
}

# Succeeds if there is a version to go back to. It is noted on disk, in case the power goes.
note_the_way_back() {
    if [[ ! -e $unproven ]]; then
        # Going back helps only if there is another version, and it was not failing too.
        [[ ${old:-$new} != "$new" && $(systemctl is-active tenzi-pi) == *active ]] || return 1
        $dry || { echo "$old" && history_copies; } | put /dev/stdin "$unproven"
    fi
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
    copy=$(history_copies | grep -vxFf "$unproven" | tail -n 1) || return 0
    while [[ -e $history.migrated-$number ]]; do ((number++)); done
    for part in '' -journal -wal -shm; do
        [[ ! -e $history$part ]] || mv -T "$history$part" "$history.migrated-$number$part" || return
    done
    mv -T "$state/$copy" "$history" &&
        echo "The history is back as it was; the migrated one is kept as $history.migrated-$number."
}

# The current one stays too. A power cut may have left any number.
remove_versions_but() {
    [[ ! -d $prefix ]] || find "$prefix" -mindepth 1 -maxdepth 1 -type d \
        ! -path "$1" ! -path "$(readlink "$current")" -exec rm -rf {} +
}

roll_back() {
    local status=$(($? == 2 ? 2 : 1))
    set +e
    if [[ $old && $old != "$(readlink "$current")" || -e $unproven ]]; then
        systemctl stop tenzi-pi
        [[ ! -e $unproven ]] || put_back_history
        switch_to "$old"
        rm -f "$unproven"
        systemctl restart tenzi-pi
    fi
    remove_versions_but "$old"
    die $status "that failed${old:+; the version you had is still in place}"
}
