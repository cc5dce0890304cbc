# What build.sh and prepare.sh share. Both have rustc in `tool`.
case $tool in */rustup*) tool=rustc ;; esac # See `version` in language.toml.

compile() {
    "$tool" --edition=2021 -Ccodegen-units=1 -Awarnings "$@"
}

# library NAME SOURCE CRATE FLAG...: leaves NAME.rlib, unless it is there.
library() {
    name=$1 source=$2 crate=$3
    shift 3
    [ -e $name.rlib ] || compile -Copt-level=2 --crate-type=rlib --crate-name=$crate "$@" $source -o $name.rlib
}
