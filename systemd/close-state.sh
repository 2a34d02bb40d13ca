#!/bin/sh
# Give the state folder to the service, and let the users in /etc/tenzi-pi/owners read it.
#
# The unit runs this as root before each start. It uses an access list, because a group would
# count only from the owner's next login. systemd drops that list whenever it takes a folder back.
set -eu

state=/var/lib/tenzi-pi
access=group::r-x
# shellcheck disable=SC2013 # a user's name is one word
for owner in $(grep -sv '^#' /etc/tenzi-pi/owners); do
    if getent passwd -- "$owner" >/dev/null; then access=$access,user:$owner:r-x; fi
done

# Every Pi has this program, and it follows no link that the service could plant.
# Z and z mend the files that `sudo tenzi-pi` left, whatever its umask.
systemd-tmpfiles --create - <<END
Z $state - tenzi-pi tenzi-pi
a $state - - - - $access
z $state/history.* 0644
z $state/*.json 0644
END
