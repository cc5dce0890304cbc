# Compiles the bot. The arguments are rustc, the style, and for the function style the type of the replies.
tool=$1 style=$2 reply=$3 main=$TENGUESS_MAIN
. ./libraries.sh
# The dialect lists the crate's root, its Cargo folder, and any library crate's name and root.
root=$main folder=. own_library=
[ ! -e crates.txt ] || { IFS= read -r root; IFS= read -r folder; read -r own_library; IFS= read -r library_root; } <crates.txt

# In a copy, the glue can follow the bot's last line.
mkdir copy && cp -RL "${main%%/*}" copy && chmod -R u+w copy || exit
set -- -Copt-level=3 -L .
if [ $style = function ]; then
    harness=$reply flags="--cfg $reply"
    [ ! -e borrowed.txt ] || harness=borrowed flags="$flags --cfg borrowed"
    library $harness harness.rs tenguess $flags && library rand rand.rs rand || exit
    cp $harness.rlib copy/libtenguess.rlib && cp rand.rlib copy/librand.rlib || exit
    cat after_main.rs >>"copy/$main" && cat after_root.rs >>"copy/$root" || exit
    set -- "$@" --extern tenguess --extern rand
fi

cd copy || exit
export CARGO_MANIFEST_DIR="$PWD/$folder"
if [ -n "$own_library" ]; then
    compile "$@" --crate-type=rlib --crate-name="$own_library" "$library_root" || exit
    set -- "$@" --extern "$own_library"
fi
compile "$@" -Cstrip=debuginfo --crate-name=tenguess_bot "$root" -o ../program
