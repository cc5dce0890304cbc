# Compiles the parts of the standard library that bots use, which Go has not shipped compiled since 1.20.
# The argument is the go command.
export GOCACHE="$PWD/cache" GOMEMLIMIT=off GOFLAGS=
packages=
for package in bufio bytes cmp container/heap container/list container/ring context embed encoding/binary encoding/csv \
    encoding/json errors flag fmt hash/fnv io io/ioutil log maps math math/big math/bits math/rand math/rand/v2 os \
    path/filepath reflect regexp runtime/debug slices sort strconv strings sync sync/atomic time unicode/utf8; do
    [ ! -d "$("$1" env GOROOT)/src/$package" ] || packages="$packages $package"
done
"$1" build $packages && tar -cf library.tar cache
