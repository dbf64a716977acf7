# Waits for the launcher's end of the pipe to close, then kills what the job's folder lists and removes the folder.
trap '' HUP INT QUIT TERM TSTP USR1
# The job's PATH may have only the job's programs.
PATH=$PATH:/usr/bin:/bin
read -r _
# A rank that is still starting finds the folder gone, and gives up.
mv "$1" "$1.ended" || exit

end() {
    kill -s STOP "$1" || return
    for child in $(cat /proc/"$1"/task/*/children); do end "$child"; done
    kill -s KILL "$1"
}

for file in "$1.ended"/*.pid; do
    read -r pid <"$file" && end "$pid"
done
rm -rf "$1.ended"
