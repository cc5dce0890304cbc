# Compiles the bot. The arguments are the go command, the style, and for the function style the type of the replies.
go=$1 style=$2 reply=$3 top=$PWD main=$TENGUESS_MAIN
export GOCACHE="$top/cache" GOMEMLIMIT=off GOFLAGS=
[ ! -e library.tar ] || tar -xf library.tar || exit

# All of the entry becomes one module, `bot`. It is a copy, since the harness adds files and `embed` takes no links.
mkdir module && cp -RL "${main%%/*}" module && chmod -R u+w module && cd module || exit
find . -name go.mod -exec rm -r {} +
version=$("$go" version | sed -E 's/[^0-9]*([0-9]+\.[0-9]+).*/\1/')
printf 'module bot\ngo %s\n' "$version" >go.mod
folder=$(dirname "$main")

set -- "$main"
[ ! -e ../sources.txt ] || while IFS= read -r source; do set -- "$@" "$source"; done <../sources.txt
add() {
    cp "../$1" "$folder/0_$1" && echo "$folder/0_$1" | sed 's|^\./||'
}
case $style in
function)
    mkdir tenguess && cp ../harness.go tenguess || exit
    printf 'package tenguess\ntype Reply = %s\n' "${reply%eger}" >tenguess/reply.go
    set -- "$@" "$(add glue.go)"
    case $version in 1.1[89] | 1.20) set -- "$@" "$(add builtins.go)" ;; esac
    ;;
args) set -- "$(add args_seed.go)" "$@" ;;
esac

# Any other package would build without an error, into an archive that cannot run.
package=$("$go" list -e -f '{{.Name}}' "$main" 2>/dev/null)
if [ "${package:-main}" != main ]; then
    echo "$main: a Go bot needs \`package main\`, but this file has \`package $package\`." >&2
    exit 1
fi

# With these flags a panic names the entrant's own paths. `go build -trimpath` would compile the library again.
trim="-trimpath=$(pwd -P)"
exec "$go" build -buildvcs=false -gcflags="$trim" -gcflags="bot/...=$trim" -ldflags='-s -w' -o "$top/program" "$@"
