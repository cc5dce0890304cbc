# The arguments are the go command and the sources.
go=$1
shift

# Any other package would build without an error, into an archive that cannot run.
package=$("$go" list -e -f '{{.Name}}' bot.go 2>/dev/null)
if [ "${package:-main}" != main ]; then
    echo "bot.go: a Go bot needs \`package main\`, but this file has \`package $package\`." >&2
    exit 1
fi

GOMEMLIMIT=off exec "$go" build -ldflags='-s -w' -o program "$@"
