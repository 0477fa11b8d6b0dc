#!/bin/sh
# Adds the BANDOLER in this folder to your applications menu, and lets it open .bandoler files.
# "install.sh --remove" takes that back.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/bandoler.desktop
icon=$data/icons/hicolor/scalable/apps/bandoler.svg
type=$data/mime/packages/bandoler.xml

case ${1:-} in
--remove)
    rm -f "$entry" "$icon" "$type"
    outcome="BANDOLER has left the menu. You can now delete $here."
    ;;
"")
    install -D -m 644 "$here/icon.svg" "$icon"
    install -D -m 644 "$here/bandoler-mime.xml" "$type"
    mkdir -p "$(dirname "$entry")"
    # A desktop entry unescapes its command twice: as a string, and as a quoted argument.
    program=$(printf '%s\n' "$here/bandoler" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v '^Exec=' "$here/bandoler.desktop"; printf 'Exec="%s" %%f\n' "$program"; } >"$entry"
    outcome="BANDOLER is in the menu. If you move $here, run this again."
    ;;
*)
    echo "Usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
echo "$outcome"
